extends "res://support/case.gd"
## Scenes saved by earlier versions, and levels made by others.


func test_a_saved_scene_keeps_opening() -> void:
	var market: PackedScene = load("res://samples/market.tscn")
	var scene := add(market.instantiate())
	var saved := market.get_state()
	for index in saved.get_node_count():
		var node := scene.get_node(saved.get_node_path(index))
		for slot in saved.get_node_property_count(index):
			var property := saved.get_node_property_name(index, slot)
			var value: Variant = saved.get_node_property_value(index, slot)
			var found: Variant = node.get(property)
			if value is float:
				expect.that(is_equal_approx(found, value), "%s.%s" % [node.name, property])
			else:
				expect.equal(found, node.get_node(value) if value is NodePath else value, property)
	var crowd: CrowdManager = scene.get_node("Crowd")
	await start_of(crowd)
	crowd.advance(30.0)
	expect.equal(crowd.get_agent_count(), 60, "people")
	for zone: String in ["Square/Stall", "Square/Pond"]:
		expect.that(not scene.get_node(zone).get_visitors().is_empty(), zone + " has visitors")


func test_a_hilly_town_on_a_huge_plane_is_walked_on() -> void:
	var data := OS.get_environment("GENTIO_DATA")
	var path := data.path_join("levels/truck_town/town_model.gltf")
	if data.is_empty() or not FileAccess.file_exists(path):
		expect.skip("it needs Godot's Truck Town demo in ../shared/data/levels/truck_town")
		return
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	var town := add(document.generate_scene(state))
	expect.take_messages()
	add_zone(Vector3(-10, 5.2, 0), {adult = 1.0}, {radius = 8})
	var crowd := await started_crowd({population = 300})
	crowd.advance(20.0)

	for mesh: MeshInstance3D in town.find_children("", "MeshInstance3D", true, false):
		mesh.create_trimesh_collision()
	await physics_frame
	await physics_frame
	var grounded := 0
	for at in everywhere(crowd):
		var ray := PhysicsRayQueryParameters3D.create(at + Vector3.UP * 0.1, at + Vector3.DOWN * 0.1)
		grounded += int(not level.get_world_3d().direct_space_state.intersect_ray(ray).is_empty())
	expect.between(grounded, 290, 300, "people with their feet within 10 cm of the town")
