extends "res://support/life_case.gd"
## The game's own values, and recordings.

const TRACKS := "user://tracks.txt"
const VISITORS := "user://visitors.csv"


func test_a_person_carries_values_until_the_handlers_have_seen_them_go() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 2})
	var id := crowd.get_agent_ids()[0]
	var seen := []
	crowd.set_agent_data(id, &"purse", 12)
	crowd.agent_removed.connect(func(gone: int): seen.append(crowd.get_agent_data(gone, &"purse")))
	expect.equal(
		[crowd.get_agent_data(id, &"purse"), crowd.get_agent_data(id + 1, &"purse")],
		[12, null],
		"values"
	)
	crowd.despawn([id])
	crowd.advance(TICK)
	expect.equal(
		[seen, crowd.get_agent_data(id, &"purse")], [[12], null], "in the handler, and after"
	)


func test_tracks_and_visitors_are_written_at_each_interval() -> void:
	add(Build.plaza())
	var zone := add_zone(Vector3.ZERO, {adult = 1.0}, {name = "=Bar, the old"})
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(7, 0, 3), Vector3(-7, 0, 3)])
	expect.equal(crowd.start_recording(TRACKS, VISITORS, 0.5), OK, "the start")
	crowd.advance(10.0)
	crowd.stop_recording()
	var lines := FileAccess.get_file_as_string(TRACKS).strip_edges().split("\n")
	expect.equal(
		Array(lines.slice(0, 3)),
		["# framerate: 2.0000 fps", "# id frame x/m y/m z/m", "%d 0 7.000 -3.000 0.000" % ids[0]],
		"the head"
	)
	var last := lines[-1].split_floats(" ")
	expect.equal([lines.size(), last[1]], [2 + 2 * 21, 20.0], "lines, and the last frame")
	expect.near(Vector3(last[2], last[4], -last[3]), where(crowd, ids[1]), 0.002, "the last point")
	var rows := FileAccess.get_file_as_string(VISITORS).strip_edges().split("\n")
	expect.equal(
		[rows[0], rows[-1]], ["seconds,zone,visitors", '10.000,"\'=Bar, the old",2'], "rows"
	)
	expect.equal(zone.get_visitors().size(), 2, "visitors")

	expect.equal(
		crowd.start_recording(TRACKS, "user://no/such/folder.csv"), ERR_CANT_CREATE, "a bad path"
	)
	expect.error(["start_recording", "folder.csv"])
	expect.equal(
		FileAccess.get_file_as_string(TRACKS).count("\n"), lines.size(), "lines that are kept"
	)
