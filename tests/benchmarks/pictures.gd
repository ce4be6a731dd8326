extends SceneTree
## Takes the pictures of docs/looks.md in the demo project. After `--` come a folder for them, and
## then the names of those to take, if not all.

const PICTURES: Array[String] = [
	"people", "faces", "clips", "gestures", "falls", "tiers", "street", "above"
]
## Each is drawn this many times too large, and shrunk.
const FINER := 2
const FLOOR := Color(0.68, 0.67, 0.65)
## A role, with the age, height and weight of one of its people.
const PEOPLE: Array[Array] = [
	[&"ChildMale", 8, 1.28, 27],
	[&"ChildFemale", 7, 1.22, 25],
	[&"YoungMale", 22, 1.8, 72],
	[&"YoungFemale", 24, 1.68, 58],
	[&"AdultMale", 45, 1.82, 88],
	[&"AdultFemale", 42, 1.66, 66],
	[&"ElderlyMale", 78, 1.7, 78],
	[&"ElderlyFemale", 80, 1.56, 64],
	[&"Dog", 4, 0.68, 22],
]

var view: SubViewport
var camera: Camera3D
var crowd: CrowdManager


func _initialize() -> void:
	await process_frame
	var arguments: Array = Array(OS.get_cmdline_user_args())
	var folder: String = arguments.pop_front()
	for title: String in arguments if arguments else titles():
		view = SubViewport.new()
		view.msaa_3d = Viewport.MSAA_4X
		view.own_world_3d = true
		root.add_child(view)
		camera = Camera3D.new()
		camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		view.add_child(camera)
		var image: Image = await call(title)
		image.save_jpg(folder.path_join(title + ".jpg"), 0.86)
		view.free()
	quit()


func titles() -> Array[String]:
	return PICTURES


func people() -> Image:
	await studio()
	# Ids pick the outfits, and the first ones give the man an old man's hair.
	crowd.despawn(crowd.spawn(&"Dog", [Vector3.ZERO, Vector3.RIGHT, Vector3.LEFT]))
	for at: int in PEOPLE.size():
		var ahead := Vector3(-9, 0, 9) if PEOPLE[at][0] == &"Dog" else Vector3(-3, 0, 14)
		stand(PEOPLE[at], Vector3(0.72 * (at - 4), 0, 0), ahead)
	crowd.advance(3.0)
	camera.fov = 10.5
	camera.look_at_from_position(Vector3(0, 2.2, 12), Vector3(0, 0.9, 0))
	return await shot(Vector2i(1500, 480))


func faces() -> Image:
	await studio()
	var cells: Array[Image] = []
	for row: Array in [PEOPLE[5], PEOPLE[4]]:
		var ids := stand(row, Vector3.ZERO, Vector3(0, 0, 9))
		crowd.play_clip(ids, &"turn")
		crowd.advance(3.0)
		frame(Vector3(0, row[2] * 0.89, 0), 0.46)
		for mood: int in range(CrowdManager.EXPRESSION_CALM, CrowdManager.EXPRESSION_AFRAID + 1):
			crowd.set_expression(ids, mood)
			cells.append(await shot(Vector2i(150, 170)))
		crowd.despawn(ids)
	return sheet(cells, cells.size())


## Six moments of each clip. A row gives the clip, who plays it, their speed and the seconds shown.
func clips() -> Image:
	await studio()
	var cells: Array[Image] = []
	for row: Array in [
		[&"walk", PEOPLE[2], 1.4, 1.0],
		[&"walk", PEOPLE[7], 1.0, 1.0],
		[&"run", PEOPLE[3], 3.0, 0.7],
		[&"walk", PEOPLE[8], 1.2, 0.6],
		[&"walk", PEOPLE[4], 0.3, 2.0],
		[&"turn", PEOPLE[5], 0.0, 0.6],
		[&"run", PEOPLE[8], 3.5, 0.4],
		[&"idle", PEOPLE[6], 0.0, 9.0],
		[&"talk", PEOPLE[4], 0.0, 5.0],
		[&"sit", PEOPLE[5], 0.0, 9.0],
		[&"wave", PEOPLE[1], 0.0, 0.8],
		[&"cheer", PEOPLE[0], 0.0, 0.75],
	]:
		var ids := stand(row[1], Vector3(-9, 0, 0), Vector3(-6, 0, 9), maxf(row[2], 0.3))
		if row[2] > 0.0:
			crowd.send(ids, Vector3(15, 0, 0))
		elif row[0] != &"turn":
			crowd.play_clip(ids, row[0])
		crowd.advance(3.0)
		if row[0] == &"turn":
			crowd.face(ids, Vector3(-20, 0, -4))
		var height: float = maxf(row[1][2], 1.4)
		for moment: int in 6:
			frame(crowd.get_positions(ids)[0] + Vector3.UP * 0.54 * height, 1.22 * height)
			cells.append(await shot(Vector2i(120, 170)))
			crowd.advance(row[3] / 6)
		crowd.despawn(ids)
	return sheet(cells, 12)


func gestures() -> Image:
	const CLIPS: Array[StringName] = [&"clap", &"dance", &"phone", &"browse", &"point", &"cower"]
	await studio()
	for at: int in 11:
		var spot := Vector3(0.85 * (at - 5), 0, 0)
		var ids := stand(PEOPLE[2 + at % 6], spot, spot + Vector3(-4, 0, 9))
		crowd.play_clip(ids, CLIPS[at - 5] if at >= 5 else &"")
	crowd.advance(3.0)
	camera.fov = 10.5
	camera.look_at_from_position(Vector3(0, 2.2, 12), Vector3(0, 0.9, 0))
	return await shot(Vector2i(1600, 360))


## A blow, a flinch, a fall and getting up.
func falls() -> Image:
	await studio()
	var cells: Array[Image] = []
	for row: Array in [PEOPLE[2], PEOPLE[5], PEOPLE[8]]:
		cells.append_array(await fall_of(row))
	return sheet(cells, 12)


func fall_of(row: Array) -> Array[Image]:
	var cells: Array[Image] = []
	var ids := stand(row, Vector3.ZERO, Vector3(9, 0, 4))
	var attack := crowd.play_once.bind(ids, &"attack")
	var hit := crowd.play_once.bind(ids, &"hit")
	var fall := crowd.knock_down.bind(ids, Vector3(-2, 1, -0.5) * row[3], 2.4)
	crowd.advance(2.0)
	for step: Variant in [attack, 6, 5, hit, 5, fall, 6, 6, 6, 16, 12, 8, 8, 6, 6]:
		if step is Callable:
			step.call()
			continue
		for tick: int in step:
			frame(crowd.get_positions(ids)[0] + Vector3.UP * 0.85, 2.3)
			crowd.advance(1.0 / 30.0)
		cells.append(await shot(Vector2i(140, 160)))
	crowd.despawn(ids)
	return cells


## Each tier beside the next, at the heights in pixels between which one gives way to the other.
func tiers() -> Image:
	await studio()
	stand(PEOPLE[4], Vector3.ZERO, Vector3(-3, 0, 9))
	crowd.advance(3.0)
	var cells: Array[Image] = []
	for pixels: int in [232, 228, 92, 88, 44, 36]:
		frame(Vector3.UP * 0.5 * PEOPLE[4][2], 1.25 * PEOPLE[4][2])
		cells.append(await shot(Vector2i(Vector2(0.8, 1.25) * pixels), 1))
		cells[-1].resize(186, 290, Image.INTERPOLATE_NEAREST)
	return sheet(cells, cells.size())


## The town's own crowd, and one of each figure who walks towards the camera.
func street() -> Image:
	# For each of PEOPLE, metres to the right of the camera and before it.
	const SPOTS: Array[Vector2] = [
		Vector2(-0.35, 5.9),
		Vector2(1.9, 6.1),
		Vector2(-2.9, 6.9),
		Vector2(-2.1, 6.4),
		Vector2(0.45, 6.5),
		Vector2(2.7, 6.5),
		Vector2(-1.3, 8.6),
		Vector2(4.3, 7.6),
		Vector2(1.15, 6.0),
	]
	await town(1300)
	camera.fov = 40.0
	camera.look_at_from_position(Vector3(-8.6, 1.65, -10.6), Vector3(4, 2.9, -34))
	var is_near := func(id: int) -> bool:
		return crowd.get_positions([id])[0].distance_to(camera.position) < 7.5
	crowd.despawn(Array(crowd.get_agent_ids()).filter(is_near))
	var pace := camera.basis.z * Vector3(1.2, 0, 1.2) - 0.35 * camera.basis.x
	for at: int in PEOPLE.size():
		if PEOPLE[at][0] == &"Dog":
			# It replaces the default roles, whose tags the places name.
			add_role(&"Dog").tags = ["child", "young", "adult", "elderly"]
		var spot := camera.transform * Vector3(SPOTS[at].x, -1.6, -SPOTS[at].y)
		var ids := stand(PEOPLE[at], spot - 1.5 * pace, camera.position)
		crowd.send(ids, spot + 4 * pace)
		if at % 3 != 2:
			crowd.set_expression(ids, CrowdManager.EXPRESSION_HAPPY)
	crowd.advance(1.7)
	crowd.triangle_budget *= FINER * FINER
	return await shot(Vector2i(1600, 800))


func above() -> Image:
	await town(2000)
	camera.fov = 39.0
	camera.look_at_from_position(Vector3(8, 32, 48), Vector3(0, 0, -6))
	return await shot(Vector2i(1400, 700), 1)


func town(population: int) -> void:
	var city: Node3D = load("res://city.tscn").instantiate()
	city.get_node("Overlay").free()
	city.get_node("Camera").free()
	crowd = city.get_node("Life/CrowdManager")
	crowd.population = population
	crowd.playing = false
	view.add_child(city)
	await crowd.started
	crowd.advance(40.0)


func studio() -> void:
	var daylight: Node = load("res://daylight.tscn").instantiate()
	daylight.get_node("Sun").directional_shadow_max_distance = 20.0
	view.add_child(daylight)
	var ground := CSGBox3D.new()
	ground.size = Vector3(400, 1, 400)
	ground.position.y = -0.5
	ground.material = StandardMaterial3D.new()
	ground.material.albedo_color = FLOOR
	view.add_child(ground)
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	mesh.vertices = [Vector3(-40, 0, -20), Vector3(40, 0, -20), Vector3(0, 0, 40)]
	mesh.add_polygon([0, 1, 2])
	region.navigation_mesh = mesh
	view.add_child(region)
	crowd = CrowdManager.new()
	crowd.population = 0
	crowd.playing = false
	for row: Array in PEOPLE:
		add_role(row[0])
	view.add_child(crowd)
	await crowd.started


func add_role(title: StringName) -> AgentRole:
	var role := AgentRole.new()
	role.name = title
	role.sex = AgentRole.SEX_FEMALE if "Female" in title else AgentRole.SEX_MALE
	if title == &"Dog":
		role.figure = AgentRole.FIGURE_DOG
	crowd.add_child(role)
	return role


func stand(row: Array, at: Vector3, facing: Vector3, speed := 1.3) -> PackedInt64Array:
	var traits := {age = row[1], height = row[2], weight = row[3], preferred_speed = speed}
	var ids := crowd.spawn(row[0], [at], traits)
	crowd.hold(ids)
	crowd.face(ids, facing)
	return ids


## Looks at `centre` from a little above, with `metres` from top to bottom.
func frame(centre: Vector3, metres: float) -> void:
	const AWAY := Vector3(0, 1.2, 8)
	camera.fov = rad_to_deg(2 * atan(metres / 2 / AWAY.length()))
	camera.look_at_from_position(centre + AWAY, centre)


func shot(size: Vector2i, finer := FINER) -> Image:
	view.size = size * finer
	await process_frame
	crowd.advance(0.0)
	view.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var image := view.get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	image.resize(size.x, size.y, Image.INTERPOLATE_LANCZOS)
	return image


func sheet(cells: Array[Image], columns: int) -> Image:
	var cell := cells[0].get_size()
	var size := cell * Vector2i(columns, ceili(float(cells.size()) / columns))
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGB8)
	for at: int in cells.size():
		var place := Vector2i(at % columns, floori(float(at) / columns))
		image.blit_rect(cells[at], Rect2i(Vector2i.ZERO, cell), place * cell)
	return image
