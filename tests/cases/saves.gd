extends "res://support/life_case.gd"
## Saving and loading.

const Fuzz := preload("res://support/fuzz.gd")

const SAMPLES := ["res://samples/crowd_1.save", "res://samples/crowd_2.save"]


func test_a_busy_crowd_resumes_bit_for_bit_and_saving_changes_nothing() -> void:
	for has_lod: bool in [false, true]:
		var outcomes := []
		var saved := PackedByteArray()
		for run: String in ["plain", "saves", "loads"]:
			var crowd := await town(
				{lod_enabled = has_lod, thread_count = 1 + outcomes.size(), population = 1600}
			)
			if run == "loads":
				crowd.advance(1.3)
				expect.equal(crowd.load_state(saved), OK, "loading")
			else:
				stir(crowd)
			if run == "saves":
				saved = crowd.save_state()
			crowd.advance(6.01)
			var states := Array(crowd.get_agent_ids()).map(
				func(id): return crowd.get_agent(id).state
			)
			outcomes.append(
				[
					everywhere(crowd),
					states,
					crowd.time_of_day,
					level.get_node("Queue").get_visitors()
				]
			)
			clear()
		expect.that(outcomes[0] == outcomes[1], "saving changes nothing")
		expect.that(outcomes[0] == outcomes[2], "the loaded crowd goes on alike")


func test_the_sample_of_each_format_opens_whole_and_carries_on() -> void:
	for sample: String in SAMPLES:
		var crowd := await town({population = 120})
		expect.equal(crowd.load_state(FileAccess.get_file_as_bytes(sample)), OK, "loading")
		expect.equal(crowd.get_agent_data(1, &"purse"), {coins = 12}, "the game's own value")
		var marchers := crowd.get_group_members(crowd.get_agent(121).group)
		expect.equal(marchers.size(), 12, "the formation")
		expect.that(not crowd.is_crossing_open(level.get_node("Crossing")), "the closed crossing")
		expect.between(crowd.time_of_day, 10.1, 10.3, "the hour")
		expect.between(with_state(crowd, &"fleeing").size(), 1, 100, "those who flee")
		expect.between(level.get_node("Queue").get_visitors().size(), 1, 48, "the queue")
		crowd.clear_alarm(1)
		var arrived := record(crowd.agent_arrived)
		crowd.advance(90.0)
		expect.equal(crowd.get_agent(133).state, &"following", "the follower")
		expect.that(Array(marchers).all(arrived.has), "the formation has arrived")
		clear()


func test_a_save_whose_second_part_cannot_be_read_changes_nothing() -> void:
	var crowd := await town({population = 20})
	var saved := crowd.save_state()
	crowd.set_agent_data(1, &"gold", 7)
	var version_at := Fuzz.engine_part(saved) + Fuzz.ENGINE_MARK.length()
	for trial: Array in [
		[version_at, ERR_FILE_UNRECOGNIZED, "Update"], [version_at + 9, ERR_FILE_CORRUPT, "damaged"]
	]:
		var changed := saved.duplicate()
		changed[trial[0]] += 1
		expect.equal(crowd.load_state(Fuzz.sealed(changed, Fuzz.SAVE_MARK)), trial[1], "loading")
		expect.error(["load_state", trial[2]])
	expect.equal(crowd.get_agent_data(1, &"gold"), 7, "the game's own value")


func test_a_file_is_replaced_only_by_a_whole_save() -> void:
	var path := "user://replaced.save"
	var crowd := await town({population = 20})
	expect.equal(crowd.save_to_file(path), OK, "saving")
	var good := FileAccess.get_file_as_bytes(path)
	expect.that(good == crowd.save_state(), "the file holds the save")
	crowd.advance(1.0)
	DirAccess.make_dir_absolute(path + ".part")
	expect.equal(crowd.save_to_file(path), ERR_FILE_CANT_WRITE, "saving, with no way to write")
	expect.error(["save_to_file", "replaced.save"])
	DirAccess.remove_absolute(path + ".part")
	crowd.restart()
	expect.equal(crowd.save_to_file(path), ERR_UNAVAILABLE, "saving during a restart")
	expect.error(["save_to_file", "no ground yet"])
	expect.that(FileAccess.get_file_as_bytes(path) == good, "the good save is still there")
	DirAccess.remove_absolute(path)


func test_a_save_that_is_refused_says_why_and_changes_nothing() -> void:
	var crowd := await town()
	var saved := crowd.save_state()
	crowd.advance(2.0)
	var before := everywhere(crowd)
	var newer := saved.duplicate()
	newer[12] += 1
	for entry: Array in [
		[saved.slice(0, -1), "damaged"], [newer, "Update"], [PackedByteArray(), "not a saved"]
	]:
		expect.that(crowd.load_state(entry[0]) != OK, "it is refused")
		expect.error(["load_state", entry[1]])
	var other := await started_crowd({level = add(Build.plaza(70))})
	saved = other.save_state()
	other.level.free()
	expect.equal(crowd.load_state(saved), ERR_INVALID_DATA, "in another level")
	expect.error(["load_state", "other ground"])
	expect.that(everywhere(crowd) == before, "nobody has moved")


func test_a_save_loaded_before_the_start_takes_the_place_of_the_population() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 30})
	crowd.advance(3.0)
	var saved := crowd.save_state()
	var positions := everywhere(crowd)
	crowd.free()
	crowd = add_crowd({population = 50})
	expect.equal(crowd.load_state(saved.slice(0, -1)), ERR_FILE_CORRUPT, "a damaged one")
	expect.error(["load_state", "damaged"])
	expect.equal(crowd.load_state(saved), OK, "a sound one")
	await start_of(crowd)
	expect.that(everywhere(crowd) == positions, "everyone is where they were")

	clear()
	add(Build.plaza(9))
	crowd = add_crowd({population = 50})
	crowd.load_state(saved)
	await start_of(crowd)
	expect.error(["load_state", "other ground"])
	expect.equal(crowd.get_agent_count(), 50, "people in another level")


func test_a_save_loads_where_zones_took_their_furniture_along_or_the_level_was_patched() -> void:
	var saved := PackedByteArray()
	for change: String in ["none", "a zone is moved", "a house is added", "another town"]:
		add(Build.slab(18 if change == "another town" else 30))
		for house in 20 + int(change == "a house is added"):
			var x := house * 2.5 - 26 + float(change == "another town")
			add(Build.collider(AABB(Vector3(x, 0, -20), Vector3(1, 3, 1))))
		var zone := add_zone(Vector3(10 * int(change == "a zone is moved"), 0, 5), {adult = 1.0})
		zone.position.z += 3.3 * int(change == "another town")
		for table in 12:
			zone.add_child(Build.collider(AABB(Vector3(table - 6, 0, 0), Vector3(0.4, 1, 0.4))))
		var crowd := await started_crowd({population = 60})
		if saved.is_empty():
			saved = crowd.save_state()
		expect.equal(crowd.load_state(saved) == OK, change != "another town", change)
		clear()
	expect.error(["load_state", "other ground"])


func test_fuzzing_the_games_own_part_of_a_save_breaks_nothing() -> void:
	var crowd := await town({population = 20})
	stir(crowd)
	crowd.play_clip([2], &"wave")
	crowd.take_over(3, level.get_node("Guide"))
	var nodes: Dictionary[String, Node] = {guide = level.get_node("Guide")}
	crowd.set_agent_data(2, &"knows", [nodes, Fuzz])
	crowd.broadcast(&"shout", Vector3.ZERO, 9.0)
	var saved := crowd.save_state()
	var accepted := 0
	for attempt in Fuzz.rounds(300):
		if crowd.load_state(Fuzz.save(saved, attempt)) == OK:
			accepted += 1
			crowd.advance(0.1)
	expect.between(accepted, 30, Fuzz.rounds(300) - 30, "damaged ones that can still be read")
	expect.that(Array(everywhere(crowd)).all(func(at): return at.is_finite()), "finite")
	expect.no_panic()


func test_people_adapt_to_changed_zones_roles_and_costs() -> void:
	var crowd := await town()
	stir(crowd)
	var saved := crowd.save_state()
	var ids := crowd.get_agent_ids()
	var positions := everywhere(crowd)
	clear()
	crowd = await town({}, [{name = "AdultMale", tags = ["adult"]}])
	expect.take_messages()
	level.get_node("Queue").free()
	level.get_node("Bar").position.z += 20
	level.get_node("Crossing").travel_cost = 5.0
	var stall := add_zone(Vector3(-10, 0, 10), {adult = 1.0})
	expect.equal(crowd.load_state(saved), OK, "loading")
	expect.that(
		crowd.get_agent_ids() == ids and everywhere(crowd) == positions,
		"everyone is where they were"
	)
	expect.equal(crowd.get_agent(1).role, &"ChildMale", "a role that has gone")
	crowd.clear_alarm(1)
	crowd.advance(70.0)
	for zone: LcpZone in [stall, level.get_node("Bar")]:
		var at := crowd.get_positions(zone.get_visitors())
		expect.between(at.size(), 1, 99, "visitors")
		expect.equal(
			count_where(at, func(it): return it.distance_to(zone.position) > 6.5),
			0,
			"visitors outside"
		)
	expect.take_messages()


func test_ids_are_not_used_again_after_going_back() -> void:
	var crowd := await town()
	var saved := crowd.save_state()
	var later := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	crowd.advance(0.0)
	var removed := record(crowd.agent_removed)
	crowd.load_state(saved)
	crowd.advance(0.0)
	expect.equal([removed, crowd.spawn(&"adult", [Vector3.ZERO])[0]], [[later], later + 1], "ids")


func town(properties := {}, roles: Array[Dictionary] = []) -> CrowdManager:
	add(Build.plaza(30))
	add(Build.region(Rect2(-2, -30, 4, 20)), {name = "Crossing"})
	add_outline(Vector3(0, 0, 12), Vector2(2, 16))
	add(Node3D.new(), {name = "Guide", position = Vector3(20, 0, 20)})
	add_zone(
		Vector3(-15, 0, -15),
		{adult = 1.0},
		{name = "Queue", activity = LcpZone.ACTIVITY_QUEUE, stay_min = 2, stay_max = 30}
	)
	add_zone(
		Vector3(15, 0, -15),
		{young = 1.0, adult = 1.0},
		{name = "Bar", activity = LcpZone.ACTIVITY_TALK}
	)
	add_exit(Vector3(-28, 0, 28))
	add(CrowdSource.new(), {position = Vector3(25, 0, 0)})
	return await started_crowd(properties.merged({population = 200}), roles)


## Gives a crowd some of everything that a save holds.
func stir(crowd: CrowdManager) -> void:
	var marchers := crowd.spawn(&"adult", lattice(Rect2(-25, 0, 4, 4), 12))
	crowd.form_group(marchers, CrowdManager.FORMATION_DELTA)
	crowd.send(marchers, Vector3(25, 0, 10))
	crowd.follow(crowd.spawn(&"child", [Vector3(-20, 0, 20)]), level.get_node("Guide"))
	crowd.set_agent_data(1, &"purse", {coins = 12})
	crowd.set_crossing_open(level.get_node("Crossing"), false)
	crowd.time_of_day = 10.0
	crowd.day_length = 1200
	crowd.advance(9.0)
	crowd.raise_alarm(Vector3(25, 0, 25), 9.0)
	crowd.advance(1.02)
	crowd.despawn([5])
	crowd.send([7], Vector3(10, 0, 28))
