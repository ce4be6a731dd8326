extends "res://support/life_case.gd"
## Each trait changes something that shows.

const TRAITS := ["patience", "sociability", "assertiveness", "curiosity"]


func test_traits_are_drawn_from_the_ranges_of_the_role() -> void:
	add(Build.plaza())
	var crowd := await started_crowd(
		{population = 200}, [{name = "Monk", patience_min = 0.9, patience_max = 1.0}]
	)
	for key: String in TRAITS:
		var values := Array(crowd.get_agent_ids()).map(func(id): return crowd.get_agent(id)[key])
		var bounds := [0.9, 1.0] if key == "patience" else [0.2, 0.8]
		expect.between(values.min(), bounds[0] - 1e-6, bounds[0] + 0.05, "the least " + key)
		expect.between(values.max(), bounds[1] - 0.05, bounds[1] + 1e-6, "the most " + key)


func test_the_patient_wait_longer_for_room() -> void:
	add(Build.plaza())
	var zone := add_zone(
		Vector3.ZERO, {adult = 1.0}, {capacity = 1, stay_min = 999, stay_max = 999}
	)
	var crowd := await started_crowd()
	crowd.spawn(&"adult", [Vector3.ZERO])
	var waits := []
	for patience: float in [0.0, 1.0]:
		var id := crowd.spawn(&"adult", [Vector3(7, 0, 0)], {patience = patience})[0]
		crowd.advance(2.0)
		waits.append(time_until(crowd, func(): return crowd.get_agent(id).state != &"waiting", 90))
		crowd.despawn([id])
	expect.equal(zone.get_visitors().size(), 1, "visitors")
	expect.that(waits[0] < 8 and waits[1] > 24, "seconds of waiting: %s" % [waits])


func test_the_sociable_more_often_have_company() -> void:
	add(Build.plaza(40))
	var crowd := await started_crowd({population = 600})
	var in_company := [[], []]
	for id in crowd.get_agent_ids():
		var person := crowd.get_agent(id)
		in_company[int(person.sociability > 0.5)].append(float(person.group >= 0))
	expect.between(mean(in_company[1]) / mean(in_company[0]), 1.5, 5, "how much more often")


func test_the_assertive_pass_a_door_sooner() -> void:
	add_rooms(1.0)
	var crowd := await started_crowd({lod_enabled = false})
	var points := lattice(Rect2(-9, -5, 8, 10), 80)
	for i in points.size():
		crowd.spawn(
			&"adult", [points[i]], {assertiveness = float((i + floori(i / 8.0)) % 2), weight = 75}
		)
	crowd.send(crowd.get_agent_ids(), Vector3(17, 0, 0), 3.0)
	var seconds := [0, 0]
	for second in 60:
		crowd.advance(1.0)
		for id in crowd.get_agent_ids():
			seconds[int(crowd.get_agent(id).assertiveness)] += int(where(crowd, id).x < 0)
	expect.between(float(seconds[1]) / seconds[0], 0.3, 0.9, "their wait over that of the meek")


func test_the_curious_go_further_for_a_place() -> void:
	add(Build.plaza(120))
	add_zone(Vector3.ZERO, {child = 1.0})
	add_zone(Vector3(-45, 0, 0), {adult = 1.0}, {capacity = -1})
	add_zone(Vector3(100, 0, 0), {adult = 1.0}, {capacity = -1})
	var bound_far := []
	for curiosity: float in [0.0, 1.0]:
		var crowd := await started_crowd()
		var ids := crowd.spawn(
			&"adult", lattice(Rect2(-6, -20, 12, 40), 150), {curiosity = curiosity}
		)
		crowd.advance(20.0)
		bound_far.append(count_where(crowd.get_velocities(ids), func(it): return it.x > 0.5))
		crowd.free()
	expect.that(bound_far[0] < 15 and bound_far[1] > 35, "bound for the far one: %s" % [bound_far])
