extends "res://support/life_case.gd"
## Levels that change in play.


func test_regions_and_links_come_move_and_go() -> void:
	add(Build.region(Rect2(-20, -5, 15, 10)))
	var crowd := await started_crowd()
	var ends := [Vector3(-10, 0, 0), Vector3(10, 0, 0)]
	expect.equal(walk(crowd, ends[0], ends[1]).size(), 0, "a walk into the void")
	add(Build.region(Rect2(5, -5, 15, 10)))
	var bridge := add(Build.region(Rect2(-5, -1, 10, 2)))
	crowd.advance(TICK)
	expect.between(widest(walk(crowd, ends[0], ends[1])), 0, 1, "over the bridge")
	bridge.position.z = 3.5
	crowd.advance(TICK)
	expect.between(widest(walk(crowd, ends[0], ends[1])), 2.5, 4.5, "over the bridge, moved")
	bridge.enabled = false
	crowd.advance(TICK)
	expect.equal(walk(crowd, ends[0], ends[1]).size(), 0, "a walk with the bridge disabled")
	var link := add(Build.link(Vector3(-5.5, 0, -4), Vector3(5.5, 0, -4)))
	crowd.advance(TICK)
	var id := crowd.spawn(&"adult", [Vector3(-6, 0, -4)])[0]
	crowd.send([id], ends[1])
	crowd.advance(4.0)
	add(Build.region(Rect2(-20, 5, 15, 10)))
	crowd.advance(16.0)
	expect.near(where(crowd, id), ends[1], 0.7, "someone who was on the link as the ground changed")
	link.free()
	crowd.advance(TICK)
	expect.equal(walk(crowd, ends[0], ends[1]).size(), 0, "a walk with the link freed")


func test_people_whose_ground_goes_move_or_wait_and_the_rest_walk_on() -> void:
	var west := add(Build.region(Rect2(-40, -10, 40, 20)))
	var east := add(Build.region(Rect2(0, -10, 40, 20)))
	var zone := add_zone(
		Vector3(-20, 0, 0), {adult = 1.0, child = 1.0}, {stay_min = 99, stay_max = 99}
	)
	var crowd := await started_crowd({population = 300})
	crowd.advance(10.0)
	var removed := record(crowd.agent_removed)
	var ids := crowd.get_agent_ids()
	var before := everywhere(crowd)
	var visitors := zone.get_visitors()
	east.free()
	crowd.advance(TICK)
	var after := crowd.get_positions(ids)
	var away := with_state(crowd, &"away")
	for i in ids.size():
		if absf(before[i].x - 8) > 0.5:
			expect.equal(ids[i] in away, before[i].x > 8, "whether someone is away")
		if ids[i] not in away:
			expect.near(after[i], before[i].min(Vector3(0, 9, 99)), 0.5, "someone who stays")
	crowd.advance(20.0)
	expect.that(
		(
			Array(visitors).all(zone.get_visitors().has)
			and zone.get_visitors().size() > visitors.size()
		),
		"visits go on"
	)
	west.enabled = false
	crowd.advance(TICK)
	expect.equal(with_state(crowd, &"away").size(), 300, "those away, with no ground")
	expect.equal(crowd.get_agents_in_radius(Vector3.ZERO, 99).size(), 0, "those who are found")
	west.enabled = true
	crowd.advance(TICK)
	expect.equal([with_state(crowd, &"away"), removed], [away, []], "those away, and removed")
	expect.that(Array(visitors).all(zone.get_visitors().has), "the visitors are back")
	expect.equal(crowd.spawn(&"adult", [Vector3.LEFT]).size(), 1, "people, with ground again")


func test_a_region_takes_people_and_orders_as_soon_as_it_is_added() -> void:
	add(Build.region(Rect2(-20, -5, 20, 10)))
	var crowd := await started_crowd()
	var id := crowd.spawn(&"adult", [Vector3(-5, 0, 0)])[0]
	add(Build.region(Rect2(0, -5, 20, 10)))
	crowd.send([id], Vector3(15, 0, 0))
	crowd.advance(25.0)
	expect.near(where(crowd, id), Vector3(15, 0, 0), 0.7, "someone who was sent")
	add(Build.region(Rect2(40, -5, 20, 10)))
	var newcomer := crowd.spawn(&"adult", [Vector3(50, 0, 0)])[0]
	expect.near(where(crowd, newcomer), Vector3(50, 0, 0), 0.01, "someone who was spawned")


func test_a_bake_is_read_again_on_request() -> void:
	add(Build.slab())
	var crowd := await started_crowd()
	var changes := record(crowd.ground_changed)
	add(Build.collider(AABB(Vector3(-0.5, 0, -5), Vector3(1, 3, 10))))
	crowd.rebake()
	var deadline := Time.get_ticks_msec() + START_LIMIT_MS
	while changes.is_empty() and Time.get_ticks_msec() < deadline:
		crowd.advance(TICK)
		await process_frame
	expect.between(
		widest(walk(crowd, Vector3(-5, 0, 0), Vector3(5, 0, 0))), 5, 7, "round the new wall"
	)


func test_managers_in_separate_levels_do_not_disturb_each_other() -> void:
	var outcomes := []
	for has_neighbour: bool in [false, true]:
		var crowds: Array[CrowdManager] = []
		for i in 1 + int(has_neighbour):
			var part := add(Node3D.new())
			part.add_child(Build.plaza())
			part.add_child(
				Build.made(
					LcpZone.new(), {interests = {adult = 1.0}, position = Vector3.RIGHT * 9 * i}
				)
			)
			crowds.append(await started_crowd({level = part, population = 50}))
		if has_neighbour:
			add_outline(Vector3.ZERO, Vector2(9, 9)).reparent(crowds[1].level)
			crowds[1].level.add_child(CrowdSource.new())
			crowds[1].level.get_child(-1).position.x = 15
			crowds[1].raise_alarm(Vector3.ZERO, 50)
			crowds[1].advance(5.0)
		crowds[0].advance(5.0)
		outcomes.append(everywhere(crowds[0]))
		clear()
	expect.that(outcomes[0] == outcomes[1], "the first crowd is the same")
