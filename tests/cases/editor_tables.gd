@tool
extends "res://support/editor_case.gd"
## Runs in the editor: the role table, the interests, the warnings and the help.
## Needs a display.

const CSV := "user://roles.csv"
## The words by which a property's help names the unit that its inspector shows.
const UNITS := {m = "metre", s = "second", ms = "millisecond", kg = "kilogram", px = "pixel"}


func set_up() -> void:
	await super()
	# It takes less to draw.
	EditorInterface.set_main_screen_editor("Script")


func test_the_table_is_edited_undone_redone_and_saved() -> void:
	var table := await inspect(crowd, "role_table.gd")
	expect.equal(column(table, "count"), ["40", "20"], "the head counts")
	expect.between(table.rows.get_child(1).speeds.mean, 0.63, 0.67, "a goose's speed")
	await type(table, 0, "height", "1,4 - 1.65")
	await type(table, 1, "count", "35")
	expect.equal(column(table, "count"), ["40", "35"], "the head counts, once one is set")
	await undo()
	expect.equal([column(table, "count"), crowd.population], [["40", "20"], 60], "and undone")
	await redo()
	await type(table, 0, "age", "old")
	expect.equal(column(table, "age")[0], "33–64", "a cell after nonsense")
	table.rows.get_child(1).color.color_changed.emit(Color.CYAN)
	await choose(table, 0, "DUPLICATE")
	expect.equal(column(table, "name"), ["Shopper", "Shopper2", "Goose"], "with a copy")
	await choose(table, 0, "REMOVE")
	expect.equal(interests("Stall"), {&"bird": -0.5, "Shopper2": 1.0}, "interests follow both")
	await undo()
	table.add.pressed.emit()
	await save_and_reopen()
	table = await inspect(crowd, "role_table.gd")
	expect.equal(column(table, "name"), ["Shopper", "Shopper2", "Goose", "Role"], "what is saved")
	expect.equal(column(table, "height").slice(0, 2), ["1.40–1.65", "1.40–1.65"], "the heights")
	expect.equal([crowd.population, crowd.get_node("Goose").color], [75, Color.CYAN], "the rest")


func test_the_default_roles_become_nodes_that_are_the_same_roles() -> void:
	crowd.get_children().map(func(role: Node): role.free())
	var table := await inspect(crowd, "role_table.gd")
	table.files.export_to(CSV)
	var before := [FileAccess.get_file_as_string(CSV), tools.context.tables.forecast(crowd)]
	table.convert.pressed.emit()
	await frames(2)
	table.files.export_to(CSV)
	expect.equal(
		[crowd.get_child_count(), table.convert.visible], [8, false], "nodes, and the button"
	)
	expect.that(
		[FileAccess.get_file_as_string(CSV), tools.context.tables.forecast(crowd)] == before,
		"alike"
	)
	await undo()
	expect.equal(crowd.get_child_count(), 0, "nodes after one undo")


func test_the_sample_of_the_first_csv_format_opens_whole() -> void:
	var table := await inspect(crowd, "role_table.gd")
	expect.equal(table.files.import_from("res://samples/roles_1.csv"), "", "the import's problem")
	table.files.export_to(CSV)
	var sample := FileAccess.open("res://samples/roles_1.csv", FileAccess.READ)
	var again := FileAccess.open(CSV, FileAccess.READ)
	var headers := [sample.get_csv_line(), again.get_csv_line()]
	for row in 2:
		var cells := [sample.get_csv_line(), again.get_csv_line()]
		expect.that(cells[0].size() > 20, "the sample has row %d" % row)
		for column in cells[0].size():
			var title: String = headers[0][column]
			expect.equal(cells[1][headers[1].find(title)], cells[0][column], title)


func test_a_table_goes_to_csv_and_back() -> void:
	crowd.get_node("Goose").name = "=1+1"
	var table := await inspect(crowd, "role_table.gd")
	var before := saved_text()
	expect.equal(table.files.export_to(CSV), "", "the export's problem")
	expect.that('\n"\'=1+1",' in FileAccess.get_file_as_string(CSV), "a name is no formula")
	expect.equal(table.files.import_from(CSV), "", "the import's problem")
	expect.equal(saved_text(), before, "the scene after the round trip")

	var sheet := "\ufeffTown;;\r\n;;\r\nHEIGHT MAX;Name;Sex\r\n2,25;Guard;male\r\n;shopper;"
	expect.equal(import(table, sheet), "", "the problem with a spreadsheet's table")
	await frames(2)
	expect.equal(column(table, "name"), ["Guard", "shopper"], "the roles")
	expect.equal(column(table, "height"), ["1.50–2.25", "1.50–2.00"], "their heights")
	expect.equal(column(table, "share"), ["1", "2"], "a role that stays keeps what is left out")
	await undo()
	expect.equal(saved_text(), before, "the scene after one undo")

	var refusals := {
		"name,share\nA,1\nB,lots": 'Row 3: share is "lots"',
		"name,age_min\nA,1\n\nB,70": "Row 4: age_min (70) is above age_max (64). Swap them.",
		"name,height_max\nA,180": "Row 2: height_max is 180. Set it from 0.05 to 20.",
		"name\nA\na": 'Row 3: "a" is also the name in row 2',
		"name\nA/B": 'Row 2: a node cannot be named "A/B"',
	}
	for text: String in refusals:
		var problem := import(table, text)
		expect.that(refusals[text] in problem, problem)
	expect.equal(saved_text(), before, "the scene after the refusals")


func test_sliders_and_the_matrix_set_interests() -> void:
	var panel := await inspect(scene.get_node("Square/Stall"), "interest_property.gd")
	expect.equal(panel.sliders.keys(), ["bird", "shopper", "goose"], "the sliders")
	expect.equal(panel.sliders.goose.slider.value, -0.5, "a role shows what its tag gives it")
	panel.sliders.bird.slider.value = 0.25
	await frames(2)
	expect.equal(interests("Stall"), {"Shopper": 1.0, "bird": 0.25}, "after a slider")
	await undo()
	expect.equal(panel.sliders.bird.slider.value, -0.5, "the slider, undone")
	panel.sliders.shopper.clear.pressed.emit()
	expect.equal(interests("Stall"), {&"bird": -0.5}, "after an entry is removed")

	var matrix := await inspect(crowd, "interest_matrix.gd")
	var click := {button_index = MOUSE_BUTTON_LEFT, pressed = true}
	click.position = matrix.grid.cell_rect(1, 0).get_center()
	matrix.grid._gui_input(Build.made(InputEventMouseButton.new(), click))
	matrix.slider.slider.value = -1
	await save_and_reopen()
	expect.equal(interests("Pond"), {"bird": 1.0, "Shopper": -1.0}, "after the matrix")


func test_a_preset_is_applied_and_undone() -> void:
	var stall: LcpZone = scene.get_node("Square/Stall")
	var before := saved_text()
	(await inspect(stall, "preset_menu.gd")).get_popup().id_pressed.emit(LcpZone.PRESET_SCHOOL)
	expect.equal(stall.interests, {"Shopper": 0.05, "Goose": 1.0}, "the interests, by age")
	expect.equal([stall.age_min, stall.size], [0.0, Vector3(6, 2, 4)], "its ages, and its own size")
	await undo()
	expect.equal(saved_text(), before, "the scene, undone")


func test_renaming_a_role_keeps_its_interests() -> void:
	scene.get_node("Square/Pond").interests = {shopper = 0.5, Buyer = -1.0}
	var source := Build.made(CrowdSource.new(), {roles = {Shopper = 3}})
	scene.get_node("Square").add_child(source)
	var table := await inspect(crowd, "role_table.gd")
	await type(table, 0, "name", "Buyer")
	expect.equal(source.roles, {"Buyer": 3}, "a source's mix")
	expect.equal(interests("Stall"), {&"bird": -0.5, "Buyer": 1.0}, "the stall's")
	expect.equal(interests("Pond"), {"Buyer": 0.5}, "the pond's")
	await undo()
	expect.equal(interests("Pond"), {shopper = 0.5, Buyer = -1.0}, "the pond's, undone")
	await redo()
	# As the Scene dock does.
	crowd.get_node("Buyer").name = "Client"
	await save_and_reopen()
	expect.equal(interests("Pond"), {"Client": 0.5}, "the pond's, renamed again and saved")


func test_a_scene_that_was_closed_during_a_rename_keeps_its_interests() -> void:
	var kiosk := PackedScene.new()
	var zone := Build.made(LcpZone.new(), {name = "Kiosk", interests = {shopper = 0.75}})
	kiosk.pack(zone)
	zone.free()
	var table := await inspect(crowd, "role_table.gd")
	var before := saved_text()
	await type(table, 0, "name", "Buyer")
	await undo()
	expect.equal(saved_text(), before, "the scene after a rename is undone")
	await redo()
	table.files.export_to(CSV)
	expect.that("Shopper" not in FileAccess.get_file_as_string(CSV), "a CSV has no former name")
	expect.equal(table.files.import_from(CSV), "", "the import's problem")
	await save_and_reopen()
	zone = kiosk.instantiate()
	scene.get_node("Square").add_child(zone)
	zone.owner = scene
	var panel := await inspect(zone, "interest_property.gd")
	expect.equal(panel.sliders.buyer.slider.value, 0.75, "the role's interest")
	expect.equal(panel.sliders.shopper.label.tooltip_text, "shopper, now Buyer", "the entry's tip")
	table = await inspect(crowd, "role_table.gd")
	await choose(table, 0, "DUPLICATE")
	expect.equal(interests("Kiosk"), {&"shopper": 0.75, "Buyer2": 0.75}, "a copy has it too")
	await choose(table, 0, "REMOVE")
	expect.equal(interests("Kiosk"), {"Buyer2": 0.75}, "it goes with its role")


func test_a_duplicate_from_the_scene_dock_has_a_former_name_only_once_it_was_saved() -> void:
	crowd.get_node("Shopper").name = "Buyer"
	for is_saved: bool in [false, true]:
		await inspect(crowd.get_node("Buyer"))
		await duplicate_selected()
		var twin: AgentRole = crowd.get_node("Buyer2")
		if is_saved:
			saved_text()
		twin.name = "Saved" if is_saved else "Unsaved"
		expect.equal(Array(twin.former_names), ["Buyer2"] if is_saved else [], twin.name)
	expect.equal(Array(crowd.get_node("Buyer").former_names), ["Shopper"], "the original's")


func test_idle_roles_warn_also_those_of_a_second_manager() -> void:
	scene.get_node("Square/Stall").age_min = 70
	expect.that(await until(func(): return "No zone attracts" in warnings()), "too young for any")
	scene.get_node("Square/Stall").age_min = 18
	expect.that(await until(func(): return warnings().is_empty()), "it goes once fixed")
	var second := CrowdManager.new()
	scene.add_child(Build.made(second, {name = "Second"}))
	second.owner = scene
	var names_them := func(): return "attracts ChildMale, ChildFemale" in warnings()
	expect.that(await until(names_them), "the default roles are named")


func test_every_class_and_member_has_help_with_its_unit() -> void:
	var classes := Array(ClassDB.get_class_list()).filter(is_ours)
	expect.that("CrowdManager" in classes and "CrowdCharacter" in classes, "the classes are found")
	var icons := ConfigFile.new()
	icons.load("res://addons/gentio/gentio.gdextension")
	for title: String in classes:
		expect.that(icons.has_section_key("icons", title), title + " has an icon")
		var settings := "res://addons/gentio/%s.import" % icons.get_value("icons", title, "")
		var follows := "scale_with_editor_scale=true" in FileAccess.get_file_as_string(settings)
		expect.that(follows, settings + " makes the icon follow the editor's scale")
		var page := await help_page(title)
		var gap := page.find("There is currently no description")
		expect.that(gap < 0, "%s lacks help at: %s" % [title, page.substr(maxi(gap - 120, 0), 160)])
		var entries := page.get_slice("Property Descriptions", 1).split("●")
		for property in ClassDB.class_get_property_list(title, true):
			var unit: String = UNITS.get(property.hint_string.get_slice("suffix:", 1), "")
			var is_its := func(entry: String):
				return "get_%s()" % property.name in entry.get_slice("\n", 0)
			var help := "".join(Array(entries).filter(is_its)).to_lower()
			if unit and property.usage & PROPERTY_USAGE_EDITOR:
				expect.that(unit in help, "%s.%s names its unit" % [title, property.name])


func test_no_helper_shows_in_the_create_dialog() -> void:
	var offered := []
	for opener: Array in [["SceneTreeDock", "Add"], ["InspectorDock", "New"]]:
		button_of(opener[0], opener[1]).pressed.emit()
		var dialogs := get_tree().root.find_children("", "CreateDialog", true, false)
		var dialog: Window = dialogs.filter(func(window: Window): return window.visible)[0]
		for tree: Tree in dialog.find_children("", "Tree", true, false):
			var item := tree.get_root()
			while item:
				offered.append(item.get_text(0))
				item = item.get_next_in_tree()
		dialog.hide()
		await frames(1)
	expect.that("LcpZone" in offered and "CrowdCharacter" in offered, "the addon's classes show")
	expect.equal(offered.filter(func(title: String): return "Gentio" in title), [], "helpers")


## The names of the library's helpers begin with its own.
func is_ours(title: String) -> bool:
	var kinds := [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]
	return ClassDB.class_get_api_type(title) in kinds and not title.begins_with("Gentio")


## What F1 shows.
func help_page(title: String) -> String:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + title)
	var text := func() -> String:
		var page := editor.find_child(title, true, false)
		return (
			page.find_children("", "RichTextLabel", false, false)[0].get_parsed_text()
			if page
			else ""
		)
	expect.that(await until(func(): return "Inherits" in text.call()), title + " has a page")
	return text.call()


func column(table: Control, key: String) -> Array:
	return table.rows.get_children().map(func(row: Control): return row.cells[key].text)


func type(table: Control, row: int, key: String, text: String) -> void:
	var cell: LineEdit = table.rows.get_child(row).cells[key]
	cell.text = text
	cell.text_submitted.emit(text)
	await frames(2)


func choose(table: Control, row: int, item: String) -> void:
	table.rows.get_child(row).menu.get_popup().id_pressed.emit(table.rows.get_child(row).Item[item])
	await frames(2)


func import(table: Control, text: String) -> String:
	FileAccess.open(CSV, FileAccess.WRITE).store_buffer(text.to_utf8_buffer())
	return table.files.import_from(CSV)


func interests(zone: String) -> Dictionary:
	return scene.get_node("Square/" + zone).interests
