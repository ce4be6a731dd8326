extends "res://support/godot_case.gd"
## Each property of an obstacle, beside one of Godot's own agents or beside its bake.


func test_a_gate_counts_when_it_does_for_godots_agents() -> void:
	for row: Array in [
		[{}, false],
		[{avoidance_enabled = false}, true],
		[{avoidance_layers = 0}, true],
		[{use_3d_avoidance = true}, false],
		[{vertices = [], radius = 1.6}, false],
		[{vertices = [], radius = 1.6, use_3d_avoidance = true}, true],
		[{process_mode = Node.PROCESS_MODE_DISABLED}, true],
		[{visible = false}, false],
		[{height = 0.0}, false],
		[{position = Vector3.DOWN * 3, height = 8.0}, false],
		[{position = Vector3.DOWN * 1.5, height = 1.0}, true],
		[{position = Vector3.DOWN * 1.5, scale = Vector3(1, 3, 1)}, false],
		[{position = Vector3.UP * 3}, true],
		[{position = Vector3.BACK * 3.5}, true],
		[{position = Vector3.BACK * 3.5, scale = Vector3(1, 1, 3)}, false],
		[{rotation_degrees = Vector3(80, 0, 0)}, false],
	]:
		Build.made(add_gate(), row[0])
		await both_pass(row[1], "with %s" % row[0])
		clear()


func test_an_outline_takes_the_yaw_as_godot_does() -> void:
	add(Build.plaza(10))
	var cart := add_outline(Vector3(1, 0, 0), Vector2(1, 8))
	Build.made(cart, {rotation_degrees = Vector3(30, 40, 20), scale = Vector3(2, 1, 0.5)})
	var crowd := await started_crowd()
	await synced()
	for corner in NavigationServer3D.obstacle_get_vertices(cart.get_rid()):
		for row: Array in [[0.7, false], [1.3, true]]:
			var at: Vector3 = cart.position + corner * row[0]
			var is_ground := crowd.get_closest_ground(at).distance_to(at) < 0.05
			expect.equal(is_ground, row[1], "whether %s is ground" % at)


func test_a_disabled_parent_or_another_map_takes_it_away_but_a_pause_does_not() -> void:
	var gate := add_gate()
	var parent := add(Node3D.new())
	gate.reparent(parent)
	parent.process_mode = Node.PROCESS_MODE_DISABLED
	await both_pass(true, "under a disabled parent")
	gate.process_mode = Node.PROCESS_MODE_PAUSABLE
	await both_pass(false, "with a mode of its own")
	paused = true
	expect.equal(walk(await started_crowd(), WEST, EAST), [], "the track in a pause")
	paused = false
	gate.set_navigation_map(new_map())
	await both_pass(true, "on another map")


func test_the_avoidance_mask_chooses_among_layers() -> void:
	add_gate().avoidance_layers = 2
	for row: Array in [[1, true], [3, false]]:
		expect.equal(await godot_agent_passes(Vector3(-2.5, 0, 0), row[0]), row[1], "Godot's agent")
		var crowd := await started_crowd({avoidance_mask = row[0]})
		expect.equal(not walk(crowd, WEST, EAST).is_empty(), row[1], "a person, by %d" % row[0])


func test_a_radius_takes_the_largest_scale_and_counts_beside_an_outline() -> void:
	var gate := add_gate()
	Build.made(gate, {position = Vector3.BACK * 0.01, radius = 0.4, scale = Vector3(1, 4, 1)})
	gate.vertices = [Vector3(-1, 0, 5), Vector3(1, 0, 5), Vector3(0, 0, 6)]
	await both_pass(false, "with 1.6 m round it")
	gate.position.z = 3.0
	await both_pass(true, "from further off")


func test_the_other_winding_keeps_people_in() -> void:
	add(Build.plaza(20))
	var pen := add_outline(Vector3.ZERO, Vector2(18, 18))
	var corners: PackedVector3Array = pen.vertices
	corners.reverse()
	pen.vertices = corners
	expect.that(await godot_agent_passes(Vector3(3, 0, 0)), "Godot's agent walks within it")
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 0, 1, "the detour within it")
	expect.that(not await godot_agent_passes(Vector3(7, 0, 0)), "Godot's agent stays in")
	expect.equal(walk(await started_crowd(), EAST, EAST * 2), [], "the track out")


func test_an_obstacle_made_on_the_server_counts_and_a_freed_node_does_not() -> void:
	var node := add_gate()
	var crowd := await started_crowd()
	await synced()
	crowd.advance(TICK)
	var corners: PackedVector3Array = node.vertices
	node.free()
	crowd.advance(1.0)
	expect.that(not walk(crowd, WEST, EAST).is_empty(), "they pass before the server knows")
	var gate := kept(NavigationServer3D, NavigationServer3D.obstacle_create())
	NavigationServer3D.obstacle_set_avoidance_enabled(gate, true)
	NavigationServer3D.obstacle_set_vertices(gate, corners)
	NavigationServer3D.obstacle_set_height(gate, 1.0)
	NavigationServer3D.obstacle_set_map(gate, map)
	await both_pass(false, "at the server's gate")
	NavigationServer3D.obstacle_set_position(gate, Vector3.BACK * 6)
	await both_pass(true, "once it has moved")


func test_one_that_affects_the_mesh_is_cut_out_whatever_else_it_says() -> void:
	var square := [Vector3(-2, 0, -2), Vector3(-2, 0, 2), Vector3(2, 0, 2), Vector3(2, 0, -2)]
	for shape: Dictionary in [
		{vertices = square},
		{vertices = square, carve_navigation_mesh = true},
		{radius = 2.0, position = Vector3.UP * 0.5},
	]:
		add(Build.slab())
		var bed := add(NavigationObstacle3D.new(), shape)
		Build.made(bed, {affect_navigation_mesh = true, avoidance_enabled = false})
		bed.process_mode = Node.PROCESS_MODE_DISABLED
		godot_bakes()
		await both_stray(1.7, 3.2, "round %s" % shape)
		clear()


func test_one_that_is_only_for_baking_leaves_its_parent_solid() -> void:
	add(Build.slab())
	var house := add(Build.collider(AABB(Vector3(-2, 0, -2), Vector3(4, 3, 4))))
	var bed := add_outline(Vector3(0, 0, 8), Vector2(1, 1))
	Build.made(bed, {affect_navigation_mesh = true, avoidance_enabled = false}).reparent(house)
	godot_bakes()
	await both_stray(2, 3.2, "round the house")


## It shuts the only door.
func add_gate() -> NavigationObstacle3D:
	add_rooms(2.0)
	return add_outline(Vector3.ZERO, Vector2(1, 4))


func both_pass(passes: bool, what: String) -> void:
	expect.equal(await godot_agent_passes(), passes, "whether Godot's agent passes " + what)
	var crowd := await started_crowd()
	expect.equal(not walk(crowd, WEST, EAST).is_empty(), passes, "whether a person passes " + what)
	crowd.free()
