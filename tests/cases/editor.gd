@tool
extends "res://support/editor_case.gd"
## Runs in the editor, on a copy of the sample scene.
## Needs a display: it looks at the gizmos.

const Puppet := preload("res://support/puppet.gd")


func test_nothing_runs_in_the_editor() -> void:
	var crowd: CrowdManager = scene.get_node("Crowd")
	crowd.playing = true
	crowd.restart()
	for frame in 10:
		await get_tree().process_frame
	expect.that(not crowd.is_started(), "it has not started")
	expect.equal(crowd.get_child_count(true), 2, "its children, which are its roles")


func test_the_gizmo_draws_a_cell_that_follows_another_zone() -> void:
	var stall: LcpZone = scene.get_node("Square/Stall")
	var pond: LcpZone = scene.get_node("Square/Pond")
	expect.equal(stall.get_gizmos().size(), 1, "the zone's gizmos")
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(0, 14, 5), Vector3(0, 0, 5), Vector3.FORWARD)
	var is_border := func(x: float) -> bool:
		var picture := EditorInterface.get_editor_viewport_3d().get_texture().get_image()
		var colour := picture.get_pixelv(camera.unproject_position(Vector3(x - 0.12, 0.05, 7)))
		return colour.s > 0.6
	expect.that(await until(is_border.bind(0.0)), "the border lies halfway")
	pond.position.x = 12
	expect.that(await until(is_border.bind(2.0)), "it follows the other zone")
	expect.that(not is_border.call(0.0), "and has left where it was")


func test_warnings_come_and_go_with_their_causes() -> void:
	expect.equal(warnings(), "", "the warnings of a sound scene")
	var goose: AgentRole = scene.get_node("Crowd/Goose")
	goose.tags = ["birds"]
	goose.age_min = 9
	expect.that(await until(func(): return 'Did you mean "birds"?' in warnings()), "the zone's")
	expect.that(await until(func(): return "age_min (9)" in warnings()), "the role's")
	goose.tags = ["bird"]
	goose.age_min = 1
	expect.that(await until(func(): return warnings().is_empty()), "both go once fixed")

	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Hide the floor")
	history.add_do_property(scene.get_node("Square/Floor"), "visible", false)
	history.commit_action()
	expect.that(await until(func(): return "no ground" in warnings()), "the manager's")


func test_a_role_away_from_a_manager_warns() -> void:
	var stray := AgentRole.new()
	scene.add_child(stray)
	stray.owner = scene
	expect.that(await until(func(): return "child of a CrowdManager" in warnings()), "the warning")


func test_odd_zones_are_drawn_without_errors() -> void:
	var stall: LcpZone = scene.get_node("Square/Stall")
	for properties: Dictionary in [
		{position = Vector3(8, 0, 0)},
		{size = Vector3(-3, 0, 0)},
		{shape = LcpZone.SHAPE_CIRCLE, radius = NAN},
		{radius = 1e30},
		{radius = 2.0, rotation = Vector3(PI / 2, 0, 0)},
	]:
		Build.made(stall, properties)
		for frame in 3:
			await get_tree().process_frame
		expect.equal(expect.take_messages(), [], "messages with %s" % properties)


func test_the_inspector_shows_units_and_only_what_applies() -> void:
	var zone := inspected(scene.get_node("Square/Stall"))
	expect.that(zone.has("size") and not zone.has("radius"), "a box has a size and no radius")
	expect.that("suffix:m" in zone.size and "suffix:s" in zone.stay_min, "the zone's units")
	expect.that("suffix:m/s" in inspected(scene.get_node("Crowd/Goose")).speed_min, "the role's")
	expect.that(not inspected(scene.get_node("Crowd/Shopper")).has("speed_min"), "a formula's range")


func test_the_bake_button_shows_progress_and_saves_beside_the_model() -> void:
	var model := Puppet.of_nodes()
	var packed := PackedScene.new()
	packed.pack(model)
	model.free()
	ResourceSaver.save(packed, "user://puppet.tscn")
	var character := CrowdCharacter.new()
	EditorInterface.edit_resource(character)
	var inspector := EditorInterface.get_inspector()
	var panels := inspector.find_children.bind("", "GentioBakePanel", true, false)
	expect.that(await until(func(): return not panels.call().is_empty()), "the panel is there")
	var parts: Array[Node] = panels.call()[0].get_children()
	parts[0].pressed.emit()
	expect.error(["model_path", "Choose an imported model"])

	character.model_path = "user://puppet.tscn"
	var progress := {}
	parts[1].value_changed.connect(func(value: float): progress[value] = parts[1].visible)
	parts[0].pressed.emit()
	expect.that(await until(func(): return character.resource_path != ""), "it is saved")
	expect.between(progress.values().count(true), 4, 20, "steps shown")
	expect.equal(character.resource_path, "user://puppet_crowd.res", "its file")
	var stored := ResourceLoader.load(character.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var direct := Puppet.baked(load(character.model_path).instantiate())
	expect.equal(stored._baked_data, direct._baked_data, "what the file holds")


## The hint strings of the properties that the inspector shows.
func inspected(node: Node) -> Dictionary:
	var hints := {}
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_EDITOR:
			hints[property.name] = property.hint_string
	return hints
