extends "res://support/life_case.gd"
## Alarms, and how they spread.


func test_word_passes_along_a_chain_but_not_through_a_wall_or_a_floor() -> void:
	add_rooms(1.0, [9.0])
	add(Build.region(Rect2(-20, -10, 19.7, 20), 2.8))
	var crowd := await started_crowd()
	var chain := crowd.spawn(&"adult", range(7).map(func(i): return Vector3(-19 + 3 * i, 0, -8)))
	var sheltered := crowd.spawn(
		&"adult", [Vector3(1, 0, -8), Vector3(-7, 2.8, -8), Vector3(-7, 0, 5)]
	)
	crowd.hold(chain + sheltered)
	crowd.set_pace(chain, 0.0)
	crowd.raise_alarm(Vector3(-19, 0, -8), 1.0)
	crowd.advance(0.2)
	expect.equal(with_state(crowd, &"fleeing"), [chain[0]], "who flees at once")
	crowd.advance(10.0)
	expect.equal(with_state(crowd, &"fleeing"), Array(chain), "who has been told")


func test_people_run_to_an_exit_that_they_can_reach() -> void:
	add_rooms(1.0, [])
	add_exit(Vector3(2, 0, 0))
	var far := add_exit(Vector3(-18, 0, 8))
	var crowd := await started_crowd()
	crowd.spawn(&"adult", lattice(Rect2(-6, -4, 5, 8), 20))
	var entries := record(crowd.agent_entered_zone)
	crowd.raise_alarm(Vector3(-3, 0, -6), 15.0)
	expect.between(
		time_until(crowd, func(): return crowd.get_agent_count() == 0, 40), 5, 16, "seconds"
	)
	expect.that(entries.all(func(entry): return entry[1] == far), "all left by the far exit")


func test_some_change_to_a_further_exit_when_the_nearest_jams() -> void:
	add_rooms(0.9)
	add(Build.region(Rect2(-45, -10, 25, 20)))
	var near := add_exit(Vector3(3, 0, 0))
	add_exit(Vector3(-43, 0, 0), {radius = 2})
	for has_lod: bool in [false, true]:
		var crowd := await started_crowd({lod_enabled = has_lod})
		# Nobody wanders out of earshot before the word has spread.
		crowd.hold(crowd.spawn(&"adult", lattice(Rect2(-13, -8, 12, 16), 200)))
		var entries := record(crowd.agent_entered_zone)
		crowd.raise_alarm(Vector3(-7, 0, 9.9), 4.0)
		expect.between(
			time_until(crowd, func(): return crowd.get_agent_count() == 0, 150, 1.0),
			15,
			70,
			"seconds"
		)
		expect.between(
			entries.filter(func(entry): return entry[1] == near).size(), 20, 120, "by the near one"
		)
		crowd.free()


func test_a_family_flees_together() -> void:
	add(Build.plaza(40))
	add_exit(Vector3(38, 0, 0))
	var crowd := await started_crowd({lod_enabled = false})
	var ids := crowd.spawn(&"adult", [Vector3(-35, 0, 0)], {preferred_speed = 1.6})
	ids.append_array(crowd.spawn(&"child", [Vector3(-35, 0, 1)], {preferred_speed = 0.9}))
	crowd.form_group(ids, CrowdManager.FORMATION_LOOSE)
	crowd.raise_alarm(Vector3(-38, 0, 0), 6.0)
	for look in 15:
		crowd.advance(2.0)
		expect.between(spread(crowd.get_positions(ids)), 0, 1.6, "half the metres between them")
	expect.between(
		time_until(crowd, func(): return crowd.get_agent_count() == 0, 30), 2, 16, "seconds more"
	)


func test_with_no_exit_they_get_away_and_calm_down_when_it_is_cleared() -> void:
	add(Build.plaza(40))
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", lattice(Rect2(-5, -5, 10, 10), 50))
	var alarm := crowd.raise_alarm(Vector3.ZERO, 8.0)
	crowd.advance(25.0)
	expect.equal(count_where(everywhere(crowd), func(at): return at.length() > 15), 50, "far off")
	var latecomer := crowd.spawn(&"adult", [Vector3(1, 0, 1)])[0]
	crowd.advance(0.5)
	expect.equal(crowd.get_agent(latecomer).state, &"fleeing", "a latecomer")
	crowd.clear_alarm(alarm)
	crowd.advance(21.0)
	expect.equal(with_state(crowd, &"wandering").size(), ids.size() + 1, "wanderers")
	expect.equal(crowd.raise_alarm(Vector3.ZERO, NAN), -1, "an alarm with no radius")
	expect.error(["raise_alarm", "radius"])
