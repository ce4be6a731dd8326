extends "res://support/life_case.gd"
## Prints the time and the memory that each kind of size costs: a usual one, and ten times that.
##
## Each trial has a process of its own. The name of one, after `--`, runs that alone.

const Machine := preload("res://support/machine.gd")

const USUAL := {
	people = 10_000,
	zones = 200,
	polygons = 20_000,
	hectares = 4,
	seconds = 60,
	saved_people = 10_000,
	links = 1000,
	obstacles = 500,
	roles = 20,
	visitors = 2000,
}


func _initialize() -> void:
	await process_frame
	var asked := OS.get_cmdline_user_args()
	if asked.size() == 2:
		set_up()
		var trial: Callable = await call(asked[0], asked[1].to_int())
		var memory := Machine.status("VmRSS")
		var began := Time.get_ticks_usec()
		await trial.call()
		prints("cost", (Time.get_ticks_usec() - began) / 1e3, (Machine.status("VmHWM") - memory) / 1e3)
	else:
		print("| Size | Usual | ms | MB | Ten times: ms | MB |\n|---|---|---|---|---|---|")
		for kind: String in USUAL.keys() if asked.is_empty() else asked:
			var costs := cost(kind, USUAL[kind]) + cost(kind, 10 * USUAL[kind])
			print("| %s | %d | %.0f | %.0f | %.0f | %.0f |" % ([kind, USUAL[kind]] + costs))
	quit()


func cost(kind: String, size: int) -> Array:
	var output := []
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "-s", get_script().resource_path]
	OS.execute(OS.get_executable_path(), arguments + ["--", kind, size], output)
	return Array(output[0].get_slice("cost ", 1).split_floats(" "))


## Starts a crowd, and lets two seconds pass.
func play(properties: Dictionary, table: Array[Dictionary] = []) -> CrowdManager:
	var crowd := await started_crowd(properties.merged({population = 2000}), table)
	crowd.advance(2.0)
	return crowd


## Two square metres for each of `count`. Returns the area.
func add_room_for(count: int) -> Rect2:
	var reach := sqrt(2.0 * count) / 2
	add(Build.plaza(reach))
	return Rect2(-reach, -reach, 2 * reach, 2 * reach)


func people(count: int) -> Callable:
	add_room_for(count)
	return play.bind({population = count})


func zones(count: int) -> Callable:
	for at in lattice(add_room_for(200 * count), count):
		add_zone(at, {adult = 1.0})
	return play.bind({})


## Squares of 2 m, of which one in nine is a pillar.
func polygons(count: int) -> Callable:
	var side := int(sqrt(count * 9.0 / 8))
	var mesh: NavigationMesh = Build.made(NavigationMesh.new(), {agent_radius = 0.0})
	mesh.vertices = lattice(Rect2(0, 0, 2 * side + 2, 2 * side + 2), (side + 1) * (side + 1))
	for z in side:
		for x in side:
			var first := z * (side + 1) + x
			if x % 3 != 1 or z % 3 != 1:
				mesh.add_polygon([first, first + 1, first + side + 2, first + side + 1])
	add(NavigationRegion3D.new(), {navigation_mesh = mesh})
	for at in lattice(Rect2(0, 0, 2 * side, 2 * side), 16):
		add_zone(at, {adult = 1.0})
	return play.bind({})


## A bake, with 25 houses to the hectare.
func hectares(count: int) -> Callable:
	var reach := 50.0 * sqrt(count)
	add(Build.slab(reach))
	for at in lattice(Rect2(-reach, -reach, 2 * reach, 2 * reach), 25 * count):
		add(Build.collider(AABB(at, Vector3(8, 5, 8))))
	return play.bind({bake_bounds = AABB(-Vector3(reach, 2, reach), 2 * Vector3(reach, 4, reach))})


func seconds(count: int) -> Callable:
	add_room_for(2000)
	return (await play({})).advance.bind(count)


func saved_people(count: int) -> Callable:
	add_room_for(count)
	var crowd := await play({population = count})
	return func() -> void: crowd.load_state(crowd.save_state())


## Islands, each of which leads one way to the next.
func links(count: int) -> Callable:
	var middles := lattice(Rect2(0, 0, 5 * sqrt(count), 5 * sqrt(count)), count + 1)
	for index in middles.size():
		add(Build.region(Rect2(middles[index].x - 1.5, middles[index].z - 1.5, 3, 3)))
		if index > 0:
			add(Build.link(middles[index - 1], middles[index]), {bidirectional = false})
	add_zone(middles[-1], {adult = 1.0})
	return play.bind({})


## They are met at the start, and again after a load.
func obstacles(count: int) -> Callable:
	for at in lattice(add_room_for(40 * count), count):
		add(NavigationObstacle3D.new(), {position = at, radius = 0.4})
	return func() -> void:
		var crowd := await play({})
		crowd.load_state(crowd.save_state())
		crowd.advance(TICK)


func roles(count: int) -> Callable:
	var table: Array[Dictionary] = []
	for index in count:
		table.append({name = "Role%d" % index, tags = ["adult"]})
	for at in lattice(add_room_for(20_000), 100):
		add_zone(at, {adult = 1.0})
	return play.bind({}, table)


## All are in one zone, and are sent off at once.
func visitors(count: int) -> Callable:
	var zone := add_zone(Vector3.ZERO, {adult = 1.0}, {radius = add_room_for(count).size.x})
	var crowd := await play({population = count})
	crowd.visit(crowd.get_agent_ids(), zone)
	crowd.advance(5.0)
	return func() -> void:
		crowd.hold(crowd.get_agent_ids())
		crowd.advance(2.0)
