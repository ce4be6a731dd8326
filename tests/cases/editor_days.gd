@tool
extends "res://support/editor_case.gd"
## Runs in the editor: schedules and needs.
## Needs a display.

const CSV := "user://days.csv"


func test_a_day_is_edited_with_the_mouse_and_goes_to_csv_and_back() -> void:
	var role: AgentRole = crowd.get_node("Shopper")
	var day := await inspect(role, "routine_editor.gd")
	for button: Button in [day.add_hour, day.add_hour, day.add_need]:
		button.pressed.emit()
		await frames(2)
	day.hours.get_child(0).get_child(0).value = 7.5
	expect.equal(role.schedule, {7.5: &"office", 17.25: &"home"}, "the schedule")
	expect.equal(role.needs, {&"hunger": 1200.0}, "the needs")
	var table := await inspect(crowd, "role_table.gd")
	table.files.export_to(CSV)
	var text := FileAccess.get_file_as_string(CSV)
	expect.that("7:30 office, 17:15 home" in text and "hunger 1200" in text, text)
	expect.equal(
		import(table, text.replace("17:15", "18").replace("1200", "60")), "", "the problem"
	)
	expect.equal(role.schedule, {7.5: &"office", 18.0: &"home"}, "the imported schedule")
	expect.equal(role.needs, {"hunger": 60.0}, "the imported needs")
	var problem := import(table, text.replace("17:15", "late"))
	expect.that('schedule has "late home"' in problem, problem)


func import(table: Control, text: String) -> String:
	FileAccess.open(CSV, FileAccess.WRITE).store_buffer(text.to_utf8_buffer())
	return table.files.import_from(CSV)
