extends "res://support/case.gd"
## What the automatic bake takes for floor and for wall.

const WEST := Vector3(-6, 0, 0)
const EAST := Vector3(6, 0, 0)
const FLOOR := AABB(Vector3(-10, -0.5, -10), Vector3(20, 0.5, 20))
## It stands between west and east.
const WALL := AABB(Vector3(-0.5, 0, -4), Vector3(1, 3, 8))


func test_every_kind_of_geometry_is_floor_and_wall() -> void:
	var kinds := {
		collider = Build.collider,
		mesh = Build.mesh,
		array_mesh = array_mesh,
		mirrored_mesh = func(block: AABB): return mirrored(Build.mesh(block)),
		csg = Build.csg,
		multimesh = Build.multimesh,
		grid_map = Build.grid_map,
		grid_map_shapes = Build.grid_map.bind(false),
	}
	for kind: String in kinds:
		add(kinds[kind].call(FLOOR))
		add(kinds[kind].call(WALL))
		var track := walk(await started_crowd(), WEST, EAST)
		expect.between(widest(track), 4.1, 5.5, "the detour round a " + kind)
		expect.that(track.all(func(at: Vector3): return absf(at.y) < 0.02), "feet on the " + kind)
		tear_down()
		set_up()


func test_what_moves_or_is_passable_is_no_wall() -> void:
	add(Build.slab())
	for body: PhysicsBody3D in [CharacterBody3D.new(), RigidBody3D.new(), AnimatableBody3D.new()]:
		add(Build.collider(WALL, body)).add_child(Build.made(Build.mesh(WALL), {position = Vector3.ZERO}))
	add(NavigationObstacle3D.new()).add_child(Build.mesh(WALL))
	add(Build.mesh(WALL)).add_child(NavigationObstacle3D.new())
	add(Build.mesh(WALL), {visible = false})
	var hedge := add(Node3D.new())
	hedge.add_to_group(&"gentio_passable")
	for part: Node in [Build.collider(WALL), Build.csg(WALL), Build.grid_map(WALL, false)]:
		hedge.add_child(part)
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 0, 1, "the detour")


func test_the_collision_mask_leaves_out_a_body_and_its_meshes() -> void:
	add(Build.slab())
	var body := add(Build.collider(WALL), {collision_layer = 2})
	body.add_child(Build.made(Build.mesh(WALL), {position = Vector3.ZERO}))
	var imported := {collision_layer = 2, position = Vector3.ZERO}
	add(Build.mesh(WALL)).add_child(Build.made(Build.collider(WALL), imported))
	var masked := await started_crowd({bake_collision_mask = 1})
	expect.between(widest(walk(masked, WEST, EAST)), 0, 1, "the detour with the mask")
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 4.1, 5.5, "and without")


func test_a_door_of_80_cm_is_open_at_any_angle() -> void:
	add(Build.slab(6))
	add(Build.collider(AABB(Vector3(-0.1, 0, 0.4), Vector3(0.2, 3, 6))))
	add(Build.collider(AABB(Vector3(-0.1, 0, -6.4), Vector3(0.2, 3, 6))))
	for turn in 8:
		level.transform = Transform3D(Basis(Vector3.UP, turn * PI / 16), Vector3.ONE * turn * 0.03)
		var crowd := await started_crowd()
		var track := walk(crowd, level.to_global(Vector3(-4, 0, 2)), level.to_global(Vector3(4, 0, 2)))
		expect.between(track.size() * TICK, 5, 9, "seconds through the door at turn %d" % turn)
		crowd.free()


func test_a_kerb_of_40_cm_is_a_step_and_max_step_height_decides() -> void:
	add(Build.slab())
	add(Build.mesh(AABB(Vector3(0, 0, -10), Vector3(10, 0.4, 20))))
	var top := EAST + Vector3.UP * 0.4
	var track := walk(await started_crowd(), WEST, top)
	if expect.that(not track.is_empty(), "they step up"):
		expect.between(track[-1].y, 0.39, 0.41, "the height of the feet")
	expect.equal(walk(await started_crowd({max_step_height = 0.3}), WEST, top), [], "a lower limit")


func test_a_ramp_leads_to_a_storey_and_max_slope_decides() -> void:
	add(Build.slab(12))
	add(Build.mesh(AABB(Vector3(3, 2.8, -4), Vector3(8, 0.2, 8))))
	var ramp := add(Build.csg(AABB(Vector3.ZERO, Vector3(Vector2(6, 3).length(), 0.2, 3))))
	ramp.transform = Transform3D(Basis(Vector3.BACK, atan(0.5)), Vector3(0, 1.5, 0))
	ramp.translate_object_local(Vector3.DOWN * 0.1)
	var upstairs := Vector3(8, 3, 0)
	var track := walk(await started_crowd(), Vector3(8, 0, 0), upstairs)
	expect.that(track.any(func(at: Vector3): return at.x < -2), "they go by the ramp's foot")
	for at: Vector3 in track.filter(func(at: Vector3): return at.y > 0.5 and at.y < 2.9):
		expect.between(at.y - (1.5 + at.x / 2), -0.03, 0.03, "feet above the ramp")
	expect.equal(walk(await started_crowd({max_slope = 20}), WEST, upstairs), [], "a lower limit")


func test_the_population_keeps_off_roofs_and_out_of_houses() -> void:
	add(Build.slab(15))
	add(Build.mesh(AABB(Vector3(-6, 0, -6), Vector3(12, 4, 12))))
	add_zone(Vector3(10, 0, 10), {adult = 1.0}, {radius = 3})
	var crowd := await started_crowd({population = 200})
	crowd.advance(10.0)
	for at in everywhere(crowd):
		expect.that(absf(at.y) < 0.02 and maxf(absf(at.x), absf(at.z)) > 6, "%s is outdoors" % at)
	var roof := Vector3(0, 4, 0)
	expect.near(where(crowd, crowd.spawn(&"adult", [roof])[0]), roof, 0.05, "a spawn on the roof")


func test_a_scaled_turned_and_distant_level_is_crossed_over_its_tiles() -> void:
	var basis := Basis(Vector3.UP, 0.6).scaled(Vector3.ONE * 6)
	level.transform = Transform3D(basis, Vector3(3000, 200, -5000))
	add(Build.collider(AABB(Vector3(-10, -0.1, -1), Vector3(20, 0.1, 2))))
	var crowd := await started_crowd()
	var track := walk(crowd, level.to_global(Vector3(-9, 0, 0)), level.to_global(Vector3(9, 0, 0)))
	expect.between(track.size() * TICK * 1.4, 106, 113, "metres walked")


func test_bake_bounds_confine_the_ground() -> void:
	add(Build.slab(500))
	add(Build.mesh(AABB(Vector3(10, 20, 10), Vector3(40, 1, 40))))
	var bounds := AABB(Vector3(20, 0, 30), Vector3(10, 5, 6))
	var crowd := await started_crowd({bake_bounds = bounds, population = 30})
	crowd.spawn(&"adult", [Vector3(25, 21, 33)])
	crowd.advance(10.0)
	for at in everywhere(crowd):
		expect.that(bounds.grow(0.1).has_point(at), "%s is within the bounds" % at)


func test_an_endless_plane_is_a_floor() -> void:
	var body := add(StaticBody3D.new(), {position = Vector3(0, 2, 0)})
	body.add_child(Build.made(CollisionShape3D.new(), {shape = WorldBoundaryShape3D.new()}))
	var track := walk(await started_crowd(), WEST + body.position, EAST + body.position)
	expect.between(widest(track), 0, 1, "the detour")


func test_geometry_far_above_and_below_does_not_hide_the_floor() -> void:
	add(Build.slab())
	for height: float in [-3000, -200, 400]:
		add(Build.mesh(AABB(Vector3(-2, height, -2), Vector3(4, 1, 4))))
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 0, 1, "the detour")


func test_a_crowd_may_be_freed_or_restarted_while_it_bakes() -> void:
	add(Build.slab(40))
	var doomed := add_crowd({name = "Doomed"})
	var crowd := add_crowd({population = 3})
	var starts := record(crowd.started)
	await frames(3)
	doomed.free()
	crowd.restart()
	await start_of(crowd)
	await frames(5)
	expect.equal([starts.size(), crowd.get_agent_count()], [1, 3], "starts and people")


func array_mesh(block: AABB) -> MeshInstance3D:
	var node := Build.mesh(block)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, node.mesh.get_mesh_arrays())
	return Build.made(node, {mesh = mesh})


func mirrored(node: Node3D) -> Node3D:
	return Build.made(node, {scale = Vector3(-1, 1, 1)})
