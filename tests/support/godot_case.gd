extends "res://support/life_case.gd"
## The base of the cases that put the crowd beside Godot's own navigation.

const WEST := Vector3(-7, 0, 0)
const EAST := Vector3(7, 0, 0)

var map: RID
var _made: Array[Callable] = []


func set_up() -> void:
	super()
	map = root.world_3d.navigation_map


func tear_down() -> void:
	super()
	while _made:
		_made.pop_back().call()


## Frees `rid` of `server` after the test.
func kept(server: Object, rid: RID) -> RID:
	_made.append(server.free_rid.bind(rid))
	return rid


## Gives the map's `setting` this value until the test ends.
func set_map(setting: String, value: Variant) -> void:
	var usual: Variant = NavigationServer3D.call("map_get_" + setting, map)
	_made.append(NavigationServer3D.call.bind("map_set_" + setting, map, usual))
	NavigationServer3D.call("map_set_" + setting, map, value)


func new_map() -> RID:
	var other := kept(NavigationServer3D, NavigationServer3D.map_create())
	NavigationServer3D.map_set_active(other, true)
	return other


## Waits for Godot, which builds its maps on a thread.
func synced() -> void:
	for frame in 20:
		OS.delay_msec(2)
		await physics_frame


## Godot's path, or none if it does not get there.
func godot_path(from := WEST, to := EAST, layers := 1) -> Array[Vector3]:
	await synced()
	var path: Array[Vector3] = []
	path.assign(NavigationServer3D.map_get_path(map, from, to, true, layers))
	if path and path[-1].distance_to(to) > 0.6:
		path.clear()
	return path


## Godot's path and a person's track both stray from z = 0 by so much; -1 is no way at all.
func both_stray(low: float, high: float, what: String, properties := {}) -> void:
	expect.between(widest(await godot_path()), low, high, "Godot's path " + what)
	var crowd := await started_crowd(properties)
	expect.between(widest(walk(crowd, WEST, EAST)), low, high, "the track " + what)
	crowd.free()


func both_cross(is_crossed: bool, what: String) -> void:
	await both_stray(0.0 if is_crossed else -1.0, 9.0 if is_crossed else -1.0, what)


## Whether one of Godot's avoiding agents gets 4 m along x in a straight line.
func godot_agent_passes(from := Vector3(-2.5, 0, 0), mask := 1) -> bool:
	await synced()
	var body := add(Node3D.new(), {position = from})
	var agent: NavigationAgent3D = Build.made(
		NavigationAgent3D.new(), {avoidance_enabled = true, avoidance_mask = mask, radius = 0.25}
	)
	agent.target_position = from + Vector3.RIGHT * 99
	agent.velocity_computed.connect(func(velocity: Vector3): body.position += velocity / 60)
	body.add_child(agent)
	for frame in 150:
		agent.velocity = Vector3(2, 0, 0)
		await physics_frame
	var passes: bool = body.position.x > from.x + 4 and absf(body.position.z - from.z) < 0.1
	body.free()
	return passes


## Lets Godot bake the level, and puts that on a map of its own, which `godot_path` then uses.
func godot_bakes() -> void:
	var mesh: NavigationMesh = Build.made(NavigationMesh.new(), {agent_radius = 0.25})
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, source, level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	map = new_map()
	var region := kept(NavigationServer3D, NavigationServer3D.region_create())
	NavigationServer3D.region_set_navigation_mesh(region, mesh)
	NavigationServer3D.region_set_map(region, map)
