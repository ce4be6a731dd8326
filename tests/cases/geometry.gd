extends "res://support/godot_case.gd"
## Geometry that is not what its vertices say: parsers, terrains, shaders, ranges and servers.

const Terrain := preload("res://support/terrain_3d.gd")
const WALL := AABB(Vector3(-0.5, 0, -4), Vector3(1, 3, 8))
const RAISING := "shader_type spatial; void vertex() { VERTEX.y += 1.0; }"


func test_a_parsers_faces_and_obstructions_count_as_in_godots_bake() -> void:
	var holder := add(Node3D.new(), {position = Vector3.DOWN * 0.1})
	var sheet: PlaneMesh = Build.made(PlaneMesh.new(), {size = Vector2(20, 20)})
	var pond := [Vector3(-2, 0, -2), Vector3(2, 0, -2), Vector3(2, 0, 2), Vector3(-2, 0, 2)]
	var offer := func(source: NavigationMeshSourceGeometryData3D) -> void:
		source.add_faces(sheet.get_faces(), holder.global_transform)
		source.add_projected_obstruction(pond, -1.0, 2.0, false)
	parse(holder, offer)
	godot_bakes()
	await both_stray(2, 3.2, "round the pond")


func test_a_parser_may_call_the_crowd_and_free_it() -> void:
	var floor_body := add(Build.slab())
	var crowd := add_crowd()
	var calls := [crowd.get_agent_count]
	parse(floor_body, func(_source): calls[0].call())
	expect.equal(await start_of(crowd), "", "the reason why it did not start")
	calls[0] = crowd.rebake
	crowd.rebake()
	expect.error(["rebake", "geometry parser"])
	calls[0] = func(): crowd.free()
	crowd.restart()
	await frames(4)
	expect.that(not is_instance_valid(crowd), "it is gone")


func test_terrain_3d_is_ground_without_its_grass() -> void:
	var terrain := add(Terrain.new())
	terrain.add_child(Build.multimesh(AABB(Vector3(-0.5, -1, 0), Vector3(1, 4, 32))))
	var crowd := await started_crowd()
	var track := walk(crowd, Vector3(-25, -2.5, 9), Vector3(25, 2.5, 9))
	expect.between(track.size() * TICK * 1.4, 48, 54, "metres across its regions")
	for at in track:
		expect.between(at.y - at.x * Terrain.RISE, -0.02, 0.02, "feet above it")
	terrain.holes.append(Vector2i(-5, 10))
	var holed := await started_crowd()
	for row: Array in [[Vector3(-10, -1, 20), 1.3, 2.2], [Vector3(-22, -2.2, 20), 0.0, 0.05]]:
		var gap := holed.get_closest_ground(row[0]).distance_to(row[0])
		expect.between(gap, row[1], row[2], "from %s to the ground" % row[0])
	terrain.collision_layer = 2
	await start_of(add_crowd({name = "Masked", bake_collision_mask = 1}))
	expect.error(["Masked", "no ground"])


func test_a_mesh_that_a_shader_moves_counts_by_its_collider() -> void:
	var body := add(Build.slab(), {position = Vector3.DOWN * 1.25})
	var plane := Build.made(PlaneMesh.new(), {size = Vector2(20, 20)})
	var sheet := add(MeshInstance3D.new(), {mesh = plane})
	sheet.reparent(body)
	for row: Array in [
		[RAISING, -1.0],
		["shader_type spatial; void vertex() { /* VERTEX.y = 1.0; */ UV = VERTEX.xz; }", 0.0],
	]:
		sheet.material_override = shaded(row[0])
		var crowd := await started_crowd()
		expect.between(crowd.get_closest_ground(Vector3.UP).y - row[1], -0.02, 0.02, row[0])
	sheet.material_override = shaded(RAISING)
	sheet.reparent(level)
	var heights := Build.made(HeightMapShape3D.new(), {map_width = 21, map_depth = 21})
	body.get_child(0).shape = heights
	var beside := await started_crowd()
	expect.between(beside.get_closest_ground(Vector3.UP).y, -1.27, -1.23, "beside a height map")


func test_a_swaying_mesh_with_no_collider_is_still_a_wall() -> void:
	add(Build.slab())
	add(Build.mesh(WALL), {material_override = shaded(RAISING)})
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 4, 5.5, "the detour")


func test_a_mesh_that_shows_only_from_afar_is_no_wall() -> void:
	add(Build.slab())
	var wall := add(Build.mesh(WALL), {visibility_range_begin = 100.0})
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 0, 1, "the detour")
	Build.made(wall, {visibility_range_begin = 1.0, visibility_range_end = 100.0})
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 4, 5.5, "round a near one")


func test_mirrored_and_two_sided_floors_are_floors() -> void:
	var sheet: PlaneMesh = Build.made(PlaneMesh.new(), {size = Vector2(20, 20)})
	var both := Build.made(StandardMaterial3D.new(), {cull_mode = BaseMaterial3D.CULL_DISABLED})
	var back := Build.made(StandardMaterial3D.new(), {cull_mode = BaseMaterial3D.CULL_FRONT})
	var uncut := shaded("shader_type spatial; render_mode cull_disabled;")
	var over := Vector3(PI, 0, 0)
	for properties: Dictionary in [
		{scale = Vector3(-1, 1, 1)},
		{rotation = over, material_override = both},
		{rotation = over, material_override = back},
		{rotation = over, material_override = uncut},
	]:
		add(MeshInstance3D.new(), properties.merged({mesh = sheet}))
		expect.between(widest(walk(await started_crowd(), WEST, EAST)), 0, 1, "on %s" % properties)
		clear()
	var shape := Build.made(sheet.create_trimesh_shape(), {backface_collision = true})
	var body := add(StaticBody3D.new(), {rotation = over})
	body.add_child(Build.made(CollisionShape3D.new(), {shape = shape}))
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 0, 1, "on a collider's back")


func test_a_server_that_lacks_a_walls_triangles_refuses_unless_it_has_a_collider() -> void:
	var placeholder := Build.mesh(WALL)
	placeholder.mesh = placeholder.mesh.create_placeholder()
	var forgetful := Build.multimesh(WALL)
	forgetful.multimesh = Build.made(
		MultiMesh.new(),
		{transform_format = MultiMesh.TRANSFORM_3D, mesh = BoxMesh.new(), instance_count = 1}
	)
	for row: Array in [[placeholder, "placeholder"], [forgetful, "buffer"]]:
		add(Build.slab())
		var wall := add(row[0], {name = "Rampart"})
		await start_of(add_crowd())
		expect.error(['"Crowd"', '"Rampart"', row[1], "collider"])
		wall.reparent(add(Build.collider(WALL)))
		expect.between(widest(walk(await started_crowd(), WEST, EAST)), 4, 5.5, "the detour")
		clear()


func test_feet_stand_on_the_floor_under_a_region() -> void:
	add(Build.mesh(AABB(Vector3(-10, -0.5, -10), Vector3(20, 0.5, 20))))
	add(Build.mesh(AABB(Vector3(2, 0, -10), Vector3(8, 0.15, 20))))
	add(MeshInstance3D.new(), {mesh = BoxMesh.new().create_placeholder()})
	add(Build.plaza(9, 0.4))
	var track := walk(await started_crowd(), WEST, EAST)
	expect.that(not track.is_empty(), "they arrive")
	for at: Vector3 in track.filter(func(at: Vector3): return absf(at.x - 2) > 0.6):
		expect.between(at.y - (0.15 if at.x > 2 else 0.0), -0.02, 0.02, "feet above the floor")


func shaded(code: String) -> ShaderMaterial:
	return Build.made(ShaderMaterial.new(), {shader = Build.made(Shader.new(), {code = code})})


## Has `offer` called with the source geometry whenever `holder` is parsed.
func parse(holder: Node, offer: Callable) -> void:
	var parser := kept(NavigationServer3D, NavigationServer3D.source_geometry_parser_create())
	var on_node := func(_mesh, source, node) -> void:
		if node == holder:
			offer.call(source)
	NavigationServer3D.source_geometry_parser_set_callback(parser, on_node)
