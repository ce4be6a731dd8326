extends "res://support/godot_case.gd"
## Colliders of every shape, in nodes and on the physics server.
## Runs again with Jolt.

const WALL := AABB(Vector3(-0.5, 0, -4), Vector3(1, 3, 8))


func test_every_shape_is_a_wall_as_in_godots_bake_and_on_the_server_too() -> void:
	var block: BoxMesh = Build.made(BoxMesh.new(), {size = Vector3.ONE * 4})
	for shape: Shape3D in [
		Build.made(BoxShape3D.new(), {size = Vector3.ONE * 4}),
		Build.made(SphereShape3D.new(), {radius = 2.0}),
		Build.made(CapsuleShape3D.new(), {radius = 2.0, height = 6.0}),
		Build.made(CylinderShape3D.new(), {radius = 2.0, height = 4.0}),
		block.create_convex_shape(),
		block.create_trimesh_shape(),
	]:
		add(Build.slab())
		var node := add(StaticBody3D.new(), {position = Vector3(0, 1, 0.1)})
		node.add_child(Build.made(CollisionShape3D.new(), {shape = shape}))
		godot_bakes()
		await both_stray(1.7, 3.2, "round a " + shape.get_class())
		var body := server_body(shape.get_rid(), node.transform)
		node.free()
		var crowd := await started_crowd()
		expect.between(widest(walk(crowd, WEST, EAST)), 1.7, 3.2, "round the server's %s" % shape)
		PhysicsServer3D.body_set_space(body, RID())
		clear()


func test_the_top_of_each_shape_is_where_physics_has_it() -> void:
	var cloud := PackedVector3Array()
	for i in 200:
		cloud.append(Vector3(6 * cos(i), sin(i * i), 6 * sin(i)) * (1.0 if i % 3 else 0.5))
	for shape: Shape3D in [
		Build.made(SphereShape3D.new(), {radius = 6.0}),
		Build.made(CylinderShape3D.new(), {radius = 6.0}),
		Build.made(ConvexPolygonShape3D.new(), {points = cloud}),
		slope_map(21),
	]:
		var body := add(StaticBody3D.new(), {rotation = Vector3(0.1, 0.7, 0)})
		body.add_child(Build.made(CollisionShape3D.new(), {shape = shape}))
		var crowd := await started_crowd()
		await physics_frame
		var ray := PhysicsRayQueryParameters3D.create(Vector3(1, 20, 0.5), Vector3(1, -20, 0.5))
		var top: Vector3 = root.world_3d.direct_space_state.intersect_ray(ray).position
		expect.near(where(crowd, crowd.spawn(&"adult", [top])[0]), top, 0.1, shape.get_class())
		clear()


func test_a_disabled_shape_is_no_wall_but_a_body_that_does_not_process_is() -> void:
	add(Build.slab())
	var wall := add(Build.collider(WALL), {process_mode = Node.PROCESS_MODE_DISABLED})
	godot_bakes()
	await both_stray(4, 5.5, "round a body that does not process")
	wall.get_child(0).disabled = true
	godot_bakes()
	await both_stray(0, 1, "through a disabled shape")


func test_a_server_body_counts_if_it_is_static_solid_and_in_the_level() -> void:
	add(Build.slab())
	var shape: BoxShape3D = Build.made(BoxShape3D.new(), {size = WALL.size})
	var body := server_body(shape.get_rid(), Transform3D(Basis(), WALL.get_center()))
	var holder := add(Node3D.new())
	PhysicsServer3D.body_attach_object_instance_id(body, holder.get_instance_id())
	expect.between(await detour(), 4, 5.5, "the detour")
	expect.between(await detour({bake_collision_mask = 1 << 5 | 1}), 4, 5.5, "with its layer")
	PhysicsServer3D.body_set_collision_layer(body, 2)
	expect.between(await detour({bake_collision_mask = 1}), 0, 1, "without its layer")
	PhysicsServer3D.body_set_shape_disabled(body, 0, true)
	expect.between(await detour(), 0, 1, "with its shape disabled")
	PhysicsServer3D.body_set_shape_disabled(body, 0, false)
	holder.add_to_group(&"gentio_passable")
	expect.between(await detour(), 0, 1, "with its node passable")
	PhysicsServer3D.body_attach_object_instance_id(body, root.get_instance_id())
	expect.between(await detour(), 0, 1, "with its node outside the level")
	PhysicsServer3D.body_attach_object_instance_id(body, 0)
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_KINEMATIC)
	expect.between(await detour(), 0, 1, "as a kinematic body")


func test_server_bodies_are_found_among_thousands_and_on_a_terrain() -> void:
	var ground := slope_map(65, 0.0)
	server_body(ground.get_rid(), Transform3D())
	var post: BoxShape3D = Build.made(BoxShape3D.new(), {size = Vector3(0.4, 3, 0.4)})
	var places := lattice(Rect2(-30, -30, 60, 60), 2500)
	for at in places:
		server_body(post.get_rid(), Transform3D(Basis(), at))
	var crowd := await started_crowd()
	var is_free := func(at: Vector3): return crowd.get_closest_ground(at).distance_to(at) < 0.1
	expect.equal(count_where(places, is_free), 0, "posts that were missed")
	expect.that(is_free.call(Vector3(31, 0, 31)), "the terrain is ground")


func test_a_one_sided_face_on_the_server_is_found_whichever_way_it_looks() -> void:
	add(Build.slab())
	var sheet: PlaneMesh = Build.made(PlaneMesh.new(), {size = Vector2(8, 8)})
	var shape := sheet.create_trimesh_shape()
	for turn: float in [0, PI / 2, PI, -PI / 2]:
		var body := server_body(shape.get_rid(), Transform3D(Basis(Vector3.BACK, turn), Vector3.UP))
		expect.between(await detour(), 3.9, 5.5, "the detour with a turn of %s" % turn)
		PhysicsServer3D.body_set_space(body, RID())


func test_a_height_map_has_holes() -> void:
	var shape := HeightMapShape3D.new()
	Build.made(shape, {map_width = 2049, map_depth = 2049})
	var heights := shape.map_data
	for z in range(-2, 3):
		heights[(1024 + z) * 2049 + 1024] = NAN
	shape.map_data = heights
	add(StaticBody3D.new()).add_child(Build.made(CollisionShape3D.new(), {shape = shape}))
	var bounds := AABB(Vector3(-20, -5, -20), Vector3(40, 20, 40))
	expect.between(await detour({bake_bounds = bounds}), 2.5, 4.2, "the detour round the hole")
	expect.between(await detour(), 2.5, 4.2, "the same with no bounds")


func test_all_of_a_large_height_map_is_ground_and_has_its_cost() -> void:
	var shape := HeightMapShape3D.new()
	var rows := Image.create(2049, 2049, false, Image.FORMAT_RF)
	for x in 2049:
		rows.fill_rect(Rect2i(x, 0, 1, 2049), Color(0.5 + 0.5 * sin(x / 4.0), 0, 0))
	shape.update_map_data_from_image(rows, 0, 1)
	var body := add(StaticBody3D.new())
	body.add_child(Build.made(CollisionShape3D.new(), {shape = shape}))
	body.add_to_group(&"meadow")
	var far := Vector3(960, 0, -990)
	for at: Vector3 in [-far, far]:
		add(LcpZone.new(), {position = at + Vector3.UP * 0.5})
	var path := Build.made(PlaneMesh.new(), {size = Vector2(60, 2)})
	add(MeshInstance3D.new(), {mesh = path, position = far + Vector3(0, 1.01, -5)})
	var crowd := await started_crowd()
	var track := walk(crowd, far + WEST, far + EAST)
	expect.between(track[-1].x - far.x, EAST.x - 1, EAST.x + 1, "where they come to")
	expect.between(widest(moved(track, -far)), 0, 1, "the detour")
	for at in track:
		expect.between(at.y - 0.5 - 0.5 * sin((at.x + 1024) / 4.0), -0.02, 0.02, "feet above it")
	crowd.free()
	crowd = await started_crowd({ground_costs = {meadow = 9.0}})
	track = walk(crowd, far + Vector3(-25, 0, -1), far + Vector3(25, 0, -1))
	expect.between(widest(moved(track, -far)), 3.9, 6, "the detour by a path")


func moved(track: Array[Vector3], by: Vector3) -> Array[Vector3]:
	return Array(track.map(func(at): return at + by), TYPE_VECTOR3, &"", null)


func detour(properties := {}) -> float:
	var crowd := await started_crowd(properties)
	var track := walk(crowd, WEST, EAST)
	crowd.free()
	return widest(track)


func slope_map(side: int, rise := 0.2) -> HeightMapShape3D:
	var heights := PackedFloat32Array(range(side * side).map(func(i): return rise * (i % side)))
	return Build.made(
		HeightMapShape3D.new(), {map_width = side, map_depth = side, map_data = heights}
	)


func server_body(shape: RID, transform: Transform3D) -> RID:
	var body := kept(PhysicsServer3D, PhysicsServer3D.body_create())
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, transform)
	PhysicsServer3D.body_set_space(body, root.world_3d.space)
	return body
