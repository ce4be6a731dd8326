extends "res://support/life_case.gd"
## What visitors do in a place, and when.


func test_talkers_stand_in_small_circles_that_face_inward() -> void:
	add(Build.plaza())
	var bar := add_zone(
		Vector3.ZERO,
		{adult = 1.0},
		{activity = LcpZone.ACTIVITY_TALK, stay_min = 200, stay_max = 200}
	)
	var crowd := await started_crowd()
	crowd.spawn(&"adult", lattice(Rect2(-18, -18, 36, 36), 24))
	crowd.advance(40.0)
	var ids := bar.get_visitors()
	var at := crowd.get_positions(ids)
	var headings := crowd.get_headings(ids)
	var in_circles := 0
	for i in ids.size():
		var centre := at[i] + headings[i] * 0.62
		var circle := range(ids.size()).filter(
			func(j): return centre.distance_to(at[j] + headings[j] * 0.62) < 0.5
		)
		in_circles += int(circle.size() >= 2 and circle.size() <= 5)
	expect.equal(ids.size(), 24, "visitors")
	expect.between(in_circles, 21, 24, "those in a circle of two to five")


func test_each_seat_holds_one_sitter_who_faces_its_way() -> void:
	add(Build.slab(15))
	add(Build.collider(AABB(Vector3(-2, 0, -0.3), Vector3(4, 1, 0.6))))
	var bench := add_zone(
		Vector3.ZERO, {adult = 1.0}, {activity = LcpZone.ACTIVITY_SIT, stay_min = 6, stay_max = 10}
	)
	for i in 5:
		bench.add_child(Build.made(Marker3D.new(), {position = Vector3(0.8 * i - 1.6, 0.45, 0)}))
	var crowd := await started_crowd()
	crowd.spawn(&"adult", lattice(Rect2(-14, 3, 28, 10), 30))
	var entries := record(crowd.agent_entered_zone)
	var seated := 0
	var sightings := 0
	var longest_step := 0.0
	for tick in 900:
		var before := everywhere(crowd)
		crowd.advance(0.1)
		var after := everywhere(crowd)
		longest_step = maxf(
			longest_step, range(30).map(func(i): return before[i].distance_to(after[i])).max()
		)
		var ids := bench.get_visitors()
		var held := {}
		for id in ids:
			var seat := roundi((where(crowd, id).x + 1.6) / 0.8)
			if where(crowd, id).distance_to(Vector3(0.8 * seat - 1.6, 0, 0)) < 0.1:
				expect.that(seat not in held, "a seat is held once")
				held[seat] = true
				seated += int(crowd.get_headings([id])[0].z < -0.95)
		sightings += ids.size()
		expect.between(ids.size(), 0, 5, "sitters")
	expect.between(
		float(seated) / sightings, 0.75, 1, "share of a stay on the seat, facing its way"
	)
	expect.between(entries.size(), 15, 70, "stays")
	expect.between(longest_step, 0, 0.22, "the most metres in a tenth of a second")


func test_a_queue_is_first_come_first_served_along_a_path_or_its_own_line() -> void:
	for has_path: bool in [true, false]:
		add(Build.plaza())
		var shop := add_zone(
			Vector3.ZERO,
			{adult = 1.0},
			{activity = LcpZone.ACTIVITY_QUEUE, stay_min = 3, stay_max = 4}
		)
		if has_path:
			var path: Path3D = Build.made(Path3D.new(), {curve = Curve3D.new()})
			path.curve.add_point(Vector3(12, 0, 0))
			path.curve.add_point(Vector3.ZERO)
			shop.add_child(path)
		var crowd := await started_crowd({lod_enabled = has_path})
		crowd.spawn(&"adult", lattice(Rect2(-18, -18, 36, 36), 14), {patience = 0.5})
		var joined := record(crowd.agent_entered_zone)
		var served := record(crowd.agent_left_zone)
		crowd.advance(28.0)
		var line := joined.slice(served.size()).map(func(entry): return where(crowd, entry[0]))
		expect.between(line.size(), 6, 12, "people in line")
		expect.near(line[0], Vector3.ZERO, 1.0, "its head")
		for i in range(1, line.size()):
			expect.between(line[i].distance_to(line[i - 1]), 0.35, 1.6, "metres to the one ahead")
			expect.that(not has_path or absf(line[i].z) < 0.45, "they keep to the path")
		crowd.advance(50.0)
		expect.between(served.size(), 12, 20, "people served")
		expect.equal(served, joined.slice(0, served.size()), "the order of service")
		clear()


func test_those_who_wait_for_room_in_a_queue_stand_on_in_its_line() -> void:
	add(Build.plaza())
	var settings := {activity = LcpZone.ACTIVITY_QUEUE, capacity = 1, radius = 1.0, stay_min = 99}
	var path: Path3D = Build.made(Path3D.new(), {curve = Curve3D.new()})
	path.curve.add_point(Vector3.ZERO)
	path.curve.add_point(Vector3(12, 0, 0))
	var counter := add_zone(Vector3.ZERO, {adult = 1.0}, settings.merged({stay_max = 99}))
	counter.add_child(path)
	var crowd := await started_crowd()
	crowd.spawn(&"adult", lattice(Rect2(-18, -18, 36, 36), 12), {patience = 0.5})
	crowd.advance(50.0)
	var is_in_line := func(at): return absf(at.z) < 0.45 and at.x < 9
	var found := [counter.get_visitors().size(), count_where(everywhere(crowd), is_in_line)]
	expect.equal(found, [1, 12], "visitors, and people in line")


func test_watchers_face_a_point_from_near_to_far() -> void:
	add(Build.plaza())
	var show := add_zone(
		Vector3.ZERO,
		{adult = 1.0},
		{activity = LcpZone.ACTIVITY_WATCH, radius = 7, stay_min = 99, stay_max = 99}
	)
	var stage := Vector3(5, 0, 0)
	show.add_child(Build.made(Marker3D.new(), {position = stage}))
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", lattice(Rect2(-18, -18, 36, 36), 30))
	crowd.advance(45.0)
	expect.equal(show.get_visitors(), ids, "watchers")
	for id in ids:
		expect.between(
			crowd.get_headings([id])[0].dot(where(crowd, id).direction_to(stage)),
			0.95,
			1.01,
			"facing"
		)
		expect.between(where(crowd, id).distance_to(stage), 1.7, 7, "metres from the stage")


func test_an_exit_removes_only_those_who_head_for_it() -> void:
	add(Build.plaza(8))
	add_exit(Vector3.ZERO, {interests = {child = 1.0}, radius = 4})
	var crowd := await started_crowd({population = 80, company_share = 0.0})
	crowd.advance(40.0)
	expect.equal(crowd.get_agent_count(), 60, "people left")


func test_a_visit_by_order_ignores_interests_waits_for_room_and_ends() -> void:
	add(Build.plaza())
	var zone := add_zone(Vector3(10, 0, 0), {}, {capacity = 2, stay_min = 3, stay_max = 3})
	var crowd := add_crowd()
	var ids := crowd.spawn(&"adult", lattice(Rect2(-10, -4, 4, 8), 12))
	crowd.visit(ids, zone)
	await start_of(crowd)
	var left := record(crowd.agent_left_zone)
	for look in 100:
		crowd.advance(0.8)
		expect.between(zone.get_visitors().size(), 0, 2, "visitors")
	expect.equal(
		[left.size(), with_state(crowd, &"wandering").size()], [12, 12], "visits, and the free"
	)
	crowd.visit(ids, null)
	expect.error(["visit", "zone"])


func test_a_park_hands_its_visitors_on_to_what_is_nested_in_it() -> void:
	add(Build.plaza(25))
	var park := add_zone(Vector3.ZERO, {child = 1.0, elderly = 1.0}, {radius = 14, stay_min = 60})
	var swings := add_zone(Vector3(-7, 0, 0), {child = 1.0}, {radius = 4})
	swings.reparent(park)
	var crowd := await started_crowd({population = 80, company_share = 0.0})
	var entries := record(crowd.agent_entered_zone)
	crowd.advance(80.0)
	var riders := entries.filter(func(entry): return entry[1] == swings)
	var children := {}
	riders.map(func(entry): children[entry[0]] = true)
	expect.between(children.size(), 14, 20, "different children at the swings")
	expect.that(
		riders.all(func(entry): return [entry[0], park] in entries), "they came by the park"
	)


func test_the_school_fills_in_the_morning_and_the_bar_at_night() -> void:
	add(Build.plaza(25))
	var school := add_zone(Vector3(-12, 0, 0), {})
	var bar := add_zone(Vector3(12, 0, 0), {})
	school.apply_preset(LcpZone.PRESET_SCHOOL)
	bar.apply_preset(LcpZone.PRESET_BAR)
	var crowd := await started_crowd({population = 160})
	var counts := {}
	for hour: float in [-1.0, 9.0, 14.0, 23.0]:
		crowd.time_of_day = hour
		crowd.advance(110.0)
		counts[hour] = [school.get_visitors().size(), bar.get_visitors().size()]
	expect.that(counts[-1.0].min() >= 8, "with no clock both are open: %s" % counts)
	expect.that(counts[9.0][0] >= 8 and counts[9.0][1] == 0, "the morning: %s" % counts)
	expect.that(
		counts[23.0][0] == 0 and counts[23.0][1] > 1.5 * counts[14.0][1], "the night: %s" % counts
	)
	crowd.day_length = 240
	crowd.advance(30.0)
	expect.between(crowd.time_of_day, 1.99, 2.01, "the hour, three hours on")


func test_a_place_to_sit_with_no_seat_says_so() -> void:
	add(Build.plaza())
	add_zone(Vector3.ZERO, {adult = 1.0}, {name = "Bench", activity = LcpZone.ACTIVITY_SIT})
	var crowd := await started_crowd({population = 40})
	crowd.advance(20.0)
	expect.warning(["Bench", "no seat", "Marker3D"])
	expect.equal(with_state(crowd, &"visiting"), [], "visitors")
