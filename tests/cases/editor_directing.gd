@tool
extends "res://support/editor_case.gd"
## Runs in the editor: the tools of the Direct menu, and the handles of what they place.
## Needs a display.


func set_up() -> void:
	await super()
	await ground()
	look_down()


func test_an_area_is_drawn_resized_undone_and_saved() -> void:
	_choose("One Way")
	await drag(Vector3(-3, 0, -9), Vector3(3, 0, -7))
	var area: CrowdArea = scene.find_child("OneWay")
	expect.near(area.size, Vector3(2, 2, 6), 0.25, "its size")
	expect.near(-area.global_basis.z, Vector3.RIGHT, 0.01, "its way")
	await frames(3)
	await drag(area.to_global(Vector3(area.size.x / 2, 0, 0)), Vector3(0, 0, -6))
	expect.between(area.size.x, 3.8, 4.2, "the dragged width")
	await undo()
	await save_and_reopen()
	expect.between(scene.find_child("OneWay").size.x, 1.8, 2.2, "the width undone and saved")


func test_a_post_is_turned_by_its_handle_and_a_patrol_gets_its_points() -> void:
	_choose("Post")
	await drag(Vector3(0, 0, -7), Vector3(3, 0, -7))
	var post: CrowdPost = scene.find_child("Post")
	expect.near(-post.global_basis.z, Vector3.RIGHT, 0.01, "its facing")
	await frames(3)
	await drag(post.to_global(Vector3(0, 0, -1.2)), Vector3(0, 0, -3))
	expect.near(-post.global_basis.z, Vector3.BACK, 0.1, "its facing after the drag")
	_choose("Patrol")
	for x in [-4, 0, 4]:
		await drag(Vector3(x, 0, 8))
	await undo()
	await save_and_reopen()
	expect.equal(scene.find_child("Path").curve.point_count, 2, "points")


func test_seats_come_with_a_zone_that_is_linked_and_warned_of() -> void:
	_choose("Seats")
	await drag(Vector3(0, 0, -7))
	var stand: LcpZone = scene.find_children("Seats", "LcpZone")[0]
	var seats: CrowdSeats = stand.get_child(0)
	await frames(3)
	await drag(seats.to_global(Vector3(2.4, 0, 0)), seats.to_global(Vector3(3.6, 0, 0)))
	expect.equal(seats.columns, 12, "columns")
	await ground()
	_choose("Source")
	await drag(Vector3(0, 0, 8), Vector3(8, 0, 0))
	_choose("Link Zones")
	await drag(Vector3(8, 0, 0), Vector3(0, 0, -7))
	await drag(Vector3(0, 0, -7), Vector3(8, 0, 0))
	await until(func(): return "lead back to it" in warnings())
	expect.that("lead back to it" in warnings(), "the loop is warned of")
	await undo()
	await save_and_reopen()
	var pond: LcpZone = scene.find_child("Pond")
	expect.equal(scene.find_child("Source").destination, pond, "the destination")
	expect.equal(pond.next_zones.map(func(it): return it.name), [&"Seats"], "the next zones")
	expect.equal(pond.next_zones[0].next_zones.size(), 0, "those after the undoing")


func test_a_clicked_surface_gets_a_cost_that_the_inspector_shows() -> void:
	_choose("Ground Cost")
	await drag(Vector3(0, 0, 8))
	var names: PopupMenu = tools.toolbar.cost_names
	var word := names.get_item_text(names.item_count - 1)
	names.index_pressed.emit(names.item_count - 1)
	names.hide()
	expect.equal(crowd.ground_costs, {word: 6.0}, "the costs")
	var panel := await inspect(crowd, "costs_property.gd")
	panel.update_property()
	panel.sliders[word].value = 3
	expect.equal(crowd.ground_costs, {word: 3.0}, "the costs after the slider")
	await ground()
	expect.that("ground_costs" not in warnings(), "the name is found")
	crowd.ground_costs = {nothing = 2}
	await until(func(): return "ground_costs" in warnings())
	expect.that("ground_costs" in warnings(), "an unknown name is warned of")


func _choose(title: String) -> void:
	var menu: PopupMenu = tools.toolbar.director.get_popup()
	for index in menu.item_count:
		if menu.get_item_text(index) == title:
			menu.id_pressed.emit(menu.get_item_id(index))
