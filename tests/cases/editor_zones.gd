@tool
extends "res://support/editor_case.gd"
## Runs in the editor: the tools of the 3D viewport, worked with the mouse.
## Needs a display.


func test_a_zone_is_placed_by_a_click_undone_redone_and_saved() -> void:
	scene.get_node("Square").transform = Transform3D(Basis(Vector3.UP, 0.5) * 1.1, Vector3(0, 2, 0))
	crowd.bake_bounds = AABB()
	await ground()
	look_down()
	tools.toolbar.placer.get_popup().id_pressed.emit(LcpZone.PRESET_BAR)
	await drag(Vector3(1, 2, -7))
	if not expect.that(scene.has_node("Square/Bar"), "a click adds a bar"):
		return
	await undo()
	expect.that(not scene.has_node("Square/Bar"), "it is undone")
	await redo()
	await drag(Vector3(1, 2, 7))
	expect.equal(zones().size(), 3, "zones after a click with the tool put away")
	await save_and_reopen()
	var bar: LcpZone = scene.get_node("Square/Bar")
	expect.near(bar.global_position, Vector3(1, 2, -7), 0.15, "where it is")
	expect.that(bar.global_basis.is_equal_approx(Basis()), "it is not turned or scaled")
	expect.equal([bar.age_min, bar.interests], [18.0, {"Shopper": 0.8}], "it suits the roles")


func test_a_click_selects_a_zone_and_its_handles_resize_it() -> void:
	await ground()
	look_down(14, Vector3(8, 0, 0))
	var pond: LcpZone = scene.get_node("Square/Pond")
	await drag(Vector3(6.5, 0, 2))
	await until(func(): return pond in EditorInterface.get_selection().get_selected_nodes())
	expect.equal(EditorInterface.get_selection().get_selected_nodes(), [pond], "what is selected")
	await frames(2)
	await drag(Vector3(4, 0, 0), Vector3(2.7, 0, 0))
	expect.between(pond.radius, 5.25, 5.35, "the dragged radius")
	await undo()
	expect.equal(pond.radius, 4.0, "the radius undone")

	var snap := button_of("Node3DEditor", "Snap")
	snap.button_pressed = true
	await drag(Vector3(4, 0, 0), Vector3(2.3, 0, 0))
	snap.button_pressed = false
	expect.equal(pond.radius, 6.0, "the snapped radius")

	var stall: LcpZone = scene.get_node("Square/Stall")
	await inspect(stall)
	look_down(8, Vector3(-8, 0, 0))
	await drag(Vector3(-8, 0, -2), Vector3(-8, 0, -3.5))
	await save_and_reopen()
	expect.near(scene.get_node("Square/Stall").size, Vector3(6, 2, 7), 0.11, "the saved size")


func test_cells_lie_on_a_slope_in_the_colour_of_whom_they_attract() -> void:
	scene.get_node("Square/Floor").rotation.x = 0.12
	crowd.bake_bounds = AABB()
	scene.get_node("Crowd/Shopper").color = Color.RED
	scene.get_node("Crowd/Goose").color = Color.BLUE
	await ground()
	camera.look_at_from_position(Vector3(0, 12, 20), Vector3.ZERO)
	var leans := func(at: Vector3) -> float: return colour_at(at).r - colour_at(at).b
	var uphill := Vector3(-6, 1.45, -12)
	expect.that(await until(func(): return leans.call(uphill) > 0.12), "the stall's cell is red")
	expect.that(leans.call(uphill * Vector3(-1, 1, 1)) < -0.12, "the pond's is blue")
	Build.made(scene.get_node("Square/Stall"), {interests = {bird = 1.0}, age_min = 0})
	expect.that(await until(func(): return leans.call(uphill) < -0.12), "it follows the interests")


func test_the_generator_is_one_step_and_a_seed_repeats_it() -> void:
	await ground()
	var layouts := []
	for random_seed: int in [1, 1, 2]:
		tools.context.generator.open(crowd)
		await frames(2)
		tools.context.generator.count.value = 5
		tools.context.generator.random_seed.value = random_seed
		tools.context.generator.get_ok_button().pressed.emit()
		await frames(2)
		layouts.append(zones().map(func(zone: LcpZone): return [zone.name, zone.position]))
		await undo()
		expect.equal([layouts[-1].size(), zones().size()], [7, 2], "zones before and after an undo")
	expect.that(layouts[0] == layouts[1] and layouts[0] != layouts[2], "the seed decides")
	await redo()
	await save_and_reopen()
	expect.equal(zones().size(), 7, "zones that are saved")


func test_a_bake_of_the_first_format_is_out_of_date() -> void:
	var released: Node = load("res://samples/baked_yard_1.tscn").instantiate()
	crowd._baked_ground = released.get_node("Crowd")._baked_ground
	released.free()
	expect.equal((await ground()).saved, "stale", "how it stands")
	expect.that(await until(func(): return "out of date" in warnings()), "the warning")


func test_the_bake_is_saved_and_says_when_it_is_out_of_date() -> void:
	var panel := await inspect(crowd, "ground_panel.gd")
	expect.between((await ground()).area, 740, 784, "square metres")
	panel.bake.pressed.emit()
	expect.that(await until(func(): return "saved with" in panel.status.text), "it is baked")
	await undo()
	expect.that(crowd._baked_ground.is_empty(), "it is undone")
	await redo()
	await save_and_reopen()
	expect.equal((await ground()).saved, "fresh", "the bake once reopened")

	var house := Build.csg(AABB(Vector3(-3, 0, -11), Vector3(6, 1.5, 6)))
	scene.get_node("Square").add_child(house)
	expect.that(await until(func(): return "out of date" in warnings()), "the warning")
	look_down()
	tools.toolbar.menu.get_popup().id_pressed.emit(tools.toolbar.menu.Item.GROUND)
	var is_island := func() -> bool:
		return range(8).any(
			func(step: int): return colour_at(Vector3(step * 0.3, 1.5, -8)).g < 0.35
		)
	expect.that(await until(is_island), "the roof shows as an island")
	var street := colour_at(Vector3(-4, 0, 9))
	expect.that(street.g > street.r + 0.1, "the street shows as ground")
	tools.toolbar.menu.get_popup().id_pressed.emit(tools.toolbar.menu.Item.GROUND)

	scene.get_node("Square/Pond").transform = Transform3D(Basis() * 0.5, Vector3(0, 1.5, -8))
	expect.that(await until(func(): return "cut off from the rest" in warnings()), "a zone on it")
	scene.get_node("Square/Pond").position.x = 40
	expect.that(await until(func(): return "off the baked ground" in warnings()), "one in the void")
	house.free()
	expect.that(
		await until(func(): return "out of date" not in warnings()), "it is up to date again"
	)


func test_the_preview_follows_edits_and_leaves_the_file_alone() -> void:
	await ground()
	Build.made(crowd, {time_of_day = 12.0, day_length = 24.0})
	var before := saved_text()
	var bar: Control = tools.toolbar.preview
	bar.step.pressed.emit()
	await until(crowd.is_started)
	var first := everywhere()
	await frames(3)
	expect.that(first.size() == 60 and everywhere() == first, "a step leaves 60 people paused")
	bar.play.pressed.emit()
	expect.that(await until(func(): return everywhere() != first), "they walk")
	expect.that(await until(func(): return bar.clock.text > "12:10"), "the preview's clock runs")
	expect.equal(saved_text(), before, "the file during the preview")
	var twin := crowd.duplicate()
	expect.equal(twin.get_child_count(true), 2, "the children of a copy, which are its roles")
	twin.free()
	bar.reset.pressed.emit()
	bar.step.pressed.emit()
	await frames(2)
	expect.that(everywhere() == first, "a reset begins alike")

	look_down(10, first[7])
	bar.pick.button_pressed = true
	await drag(first[7] + Vector3.UP * 0.3)
	expect.equal(crowd.debug_agent, crowd.get_agent_ids()[7], "who is picked")
	expect.equal(saved_text(), before, "the file with someone picked")

	Build.made(scene.get_node("Crowd/Goose"), {share = 2.0, height_min = 2.5, height_max = 2.5})
	await frames(2)
	var heights := Array(crowd.get_agent_ids()).map(
		func(id: int): return crowd.get_agent(id).height
	)
	expect.equal(heights.count(2.5), 30, "giant geese")
	bar.stop.pressed.emit()
	await frames(2)
	expect.equal([crowd.is_started(), crowd.get_agent_count()], [false, 0], "once it is stopped")
	expect.equal(crowd.time_of_day, 12.0, "the time of day")


func test_switching_scenes_ends_the_preview_and_leaves_nothing_behind() -> void:
	await ground()
	var first := crowd
	var path := scene.scene_file_path
	var counts := []
	for round in 3:
		tools.toolbar.preview.play.pressed.emit()
		await until(first.is_started)
		await inspect(crowd)
		await open(SAMPLE)
		expect.that(await until(func(): return not first.is_started()), "the preview ends")
		await ground()
		await inspect(scene.get_node("Square/Pond"))
		await close()
		await open(path)
		await ground()
		await inspect(scene)
		counts.append(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
	expect.equal(counts[2], counts[1], "nodes outside the tree")


func zones() -> Array[Node]:
	return scene.find_children("", "LcpZone")


func everywhere() -> PackedVector3Array:
	return crowd.get_positions(crowd.get_agent_ids())
