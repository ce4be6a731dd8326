extends "res://support/case.gd"
## Who is drawn how, as far as the buffers tell.

const Drawn := preload("res://support/drawn.gd")

var camera: Camera3D


func set_up() -> void:
	super()
	root.size = Vector2i(1280, 720)
	add(Build.plaza(100))
	camera = add(Camera3D.new(), {position = Vector3(0, 1, 3)})


func test_each_default_role_has_its_own_figure_and_a_role_can_be_dogs() -> void:
	var crowd := await started_crowd()
	var figures := {}
	for role in crowd.get_role_names():
		var ids := crowd.spawn(role, [Vector3.ZERO], {height = 1.6})
		crowd.advance(0.0)
		figures[Drawn.names(crowd, "*Full")] = role
		crowd.despawn(ids)
	expect.equal(figures.size(), 8, "figures")
	crowd.add_child(Build.made(AgentRole.new(), {name = "Pet", figure = AgentRole.FIGURE_DOG}))
	crowd.spawn(&"Pet", [Vector3.ZERO])
	crowd.advance(0.0)
	expect.equal(Drawn.names(crowd, "*Full"), ["DogFull"], "the pet")


func test_height_and_build_follow_the_body() -> void:
	var crowd := await started_crowd()
	var seen := []
	for traits: Dictionary in [{height = 1.9, weight = 65}, {height = 1.6, weight = 100}]:
		var ids := crowd.spawn(&"AdultMale", [Vector3.ZERO], traits)
		crowd.advance(0.0)
		seen.append(Drawn.first(crowd))
		expect.between(seen[-1].height / traits.height, 0.999, 1.001, "height")
		crowd.despawn(ids)
	expect.that(seen[0].build < 3 and seen[1].build > 12, "builds: %s" % [seen])


func test_tiers_follow_the_camera_while_paused() -> void:
	var crowd := await one_person()
	for row: Array in [[3, "Full"], [6, "Middle"], [14, "Coarse"], [40, "Impostor"]]:
		camera.position.z = row[0]
		await frames(2)
		expect.equal([Drawn.count(crowd, "Man" + row[1]), Drawn.count(crowd)], [1, 2], str(row))


func test_out_of_view_only_a_near_shadow_is_left() -> void:
	var crowd := await one_person()
	camera.position.z = -3
	await frames(2)
	expect.equal([Drawn.count(crowd, "*Shadow"), Drawn.count(crowd)], [1, 1], "just behind")
	camera.position.z = -30
	await frames(2)
	expect.equal(Drawn.count(crowd), 0, "far behind")
	var second: SubViewport = add(SubViewport.new(), {size = Vector2i(720, 720)})
	second.add_child(Build.made(Camera3D.new(), {position = Vector3(0, 1, 3)}))
	await frames(2)
	expect.equal(Drawn.count(crowd, "ManFull"), 1, "for a second camera")


func test_with_no_camera_nothing_is_made() -> void:
	camera.free()
	var crowd := await started_crowd({population = 50})
	crowd.advance(1.0)
	expect.equal(crowd.get_child_count(true), 0, "nodes")


func test_the_drawing_properties_apply_to_both_appearances() -> void:
	var crowd := await one_person()
	for appearance: int in [CrowdManager.APPEARANCE_CUBES, CrowdManager.APPEARANCE_HUMANOIDS]:
		for row: Array in [
			[{}, true, true],
			[{cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF}, true, false],
			[{cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY}, false, true],
			[{shadow_distance = 2.0}, true, false],
			[{draw_distance = 2.0}, false, false],
		]:
			var usual := {cast_shadow = 1, shadow_distance = 4.0, draw_distance = 4.0}
			Build.made(crowd, row[0].merged(usual).merged({appearance = appearance, render_layers = 6}))
			await frames(2)
			var layers := Drawn.layers(crowd)
			var is_seen := layers.any(func(node: Node) -> bool: return node.cast_shadow != 3)
			var casts := layers.any(func(node: Node) -> bool: return node.cast_shadow != 0)
			expect.equal([is_seen, casts], row.slice(1), "seen and casting with %s" % row[0])
			for node in layers:
				expect.equal([node.layers, "Cubes" in node.name], [6, appearance == 0], node.name)


func test_a_script_plays_a_clip_for_a_time_or_until_it_says() -> void:
	var crowd := await one_person()
	var ids := crowd.get_agent_ids()
	var clip_after := func(seconds: float) -> String:
		crowd.advance(seconds)
		return Drawn.CLIPS[Drawn.first(crowd).clip]
	crowd.play_clip(ids, &"Wave", 2.0)
	expect.equal([clip_after.call(1.0), clip_after.call(2.0)], ["wave", "idle"], "for two seconds")
	crowd.play_clip(ids, &"sit")
	camera.position.z = -50
	crowd.advance(20.0)
	camera.position.z = 3
	expect.equal(clip_after.call(0.0), "sit", "after a time unseen")
	var phase: float = Drawn.first(crowd).phase
	await frames(5)
	expect.equal(Drawn.first(crowd).phase, phase, "the phase while paused")
	crowd.play_clip(ids, &"")
	expect.equal(clip_after.call(1.0), "idle", "once ended")


func test_a_visitor_is_happy_unless_a_script_says_otherwise() -> void:
	var crowd := await one_person()
	var ids := crowd.get_agent_ids()
	expect.equal(Drawn.first(crowd).mood, CrowdManager.EXPRESSION_CALM, "at first")
	var zone := add_zone(Vector3.ZERO, {adult = 1.0}, {radius = 0.5, stay_min = 500, stay_max = 500})
	crowd.release(ids)
	crowd.advance(60.0)
	expect.equal(zone.get_visitors(), ids, "visitors")
	for row: Array in [[0, CrowdManager.EXPRESSION_HAPPY], [4, 4], [3, 3], [1, 1], [0, 2]]:
		crowd.set_expression(ids, row[0])
		await frames(2)
		expect.equal(Drawn.first(crowd).mood, row[1], "with the expression %d" % row[0])


func test_bad_input_is_named_and_changes_nothing() -> void:
	var crowd := await one_person()
	var ids := crowd.get_agent_ids()
	crowd.play_clip(ids, &"juggle")
	expect.error(["Crowd", "juggle", "wave, cheer"])
	crowd.play_clip(ids, &"wave", NAN)
	expect.error(["play_clip", "seconds"])
	crowd.set_expression(ids, 9)
	expect.error(["set_expression", "EXPRESSION_"])
	crowd.play_clip([-1, 1 << 50], &"wave")
	for property: String in ["cast_shadow", "shadow_distance", "draw_distance", "triangle_budget"]:
		crowd.set(property, -1)
		expect.error([property])
	crowd.material_override = ShaderMaterial.new()
	crowd.advance(1.0)
	await frames(3)
	expect.warning(["material_override", "crowd.gdshader"])
	expect.equal(Drawn.CLIPS[Drawn.first(crowd).clip], "idle", "the clip")


func test_freed_layers_come_back_and_a_restart_leaves_nobody() -> void:
	var crowd := await one_person()
	for node in Drawn.layers(crowd):
		node.free()
	crowd.advance(0.1)
	expect.equal(Drawn.count(crowd), 2, "a body and its shadow")
	crowd.restart()
	expect.equal(Drawn.count(crowd), 0, "after a restart")


func one_person() -> CrowdManager:
	var crowd := await started_crowd({}, [{name = "Adult", sex = AgentRole.SEX_MALE}])
	crowd.hold(crowd.spawn(&"Adult", [Vector3.ZERO], {height = 1.8}))
	crowd.advance(1.0)
	return crowd
