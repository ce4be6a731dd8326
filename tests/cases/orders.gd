extends "res://support/case.gd"
## Each order does what it says, and ends once.


func test_send_brings_people_to_a_target_where_they_hold() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 10})
	var arrivals := record(crowd.agent_arrived)
	crowd.send(crowd.get_agent_ids(), Vector3(5, 0, 5), 2.0)
	crowd.advance(60.0)
	arrivals.sort()
	expect.equal(arrivals, Array(crowd.get_agent_ids()), "arrivals")
	for at in everywhere(crowd):
		expect.near(at, Vector3(5, 0, 5), 3.5, "position")


func test_send_each_gives_everyone_their_own_target() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(-5, 0, 0), Vector3(5, 0, 0)])
	var targets := PackedVector3Array([Vector3(6, 0, 6), Vector3(-6, 0, 6)])
	crowd.send_each(ids, targets)
	crowd.advance(20.0)
	for index in 2:
		expect.near(where(crowd, ids[index]), targets[index], 0.6, "position")


func test_hold_stops_a_wanderer_and_release_frees_them() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	crowd.hold(ids)
	crowd.advance(5.0)
	expect.near(where(crowd, ids[0]), Vector3.ZERO, 0.05, "held")
	crowd.release(ids)
	crowd.advance(5.0)
	expect.between(where(crowd, ids[0]).length(), 2, 10, "metres walked once released")


func test_teleport_lands_on_the_nearest_ground() -> void:
	add(Build.plaza(10))
	var crowd := await started_crowd({population = 1})
	var id := crowd.get_agent_ids()[0]
	crowd.teleport(id, Vector3(30, 5, 2))
	crowd.advance(TICK)
	expect.near(where(crowd, id), Vector3(10, 0, 2), 0.5, "position")


func test_set_pace_scales_speed() -> void:
	add(Build.plaza(40))
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(-30, 0, 0)], {preferred_speed = 1.2})
	crowd.send(ids, Vector3(35, 0, 0))
	for factor: float in [2.0, 0.5, 1.0]:
		crowd.set_pace(ids, factor)
		crowd.advance(4.0)
		var speed := crowd.get_velocities(ids)[0].length()
		expect.between(speed / (1.2 * factor), 0.95, 1.05, "speed over that of pace %s" % factor)


func test_face_turns_someone_who_stands() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	crowd.hold(ids)
	for way: Vector3 in [Vector3.LEFT, Vector3.BACK]:
		crowd.face(ids, way * 10)
		crowd.advance(3.0)
		expect.near(crowd.get_headings(ids)[0], way, 0.05, "heading")


func test_a_target_with_no_way_to_it_fails() -> void:
	add(Build.plaza(5))
	add(Build.region(Rect2(20, -5, 10, 10)))
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	var failures := record(crowd.agent_order_failed)
	var arrivals := record(crowd.agent_arrived)
	crowd.send(ids, Vector3(25, 0, 0))
	crowd.advance(10.0)
	expect.equal(failures, Array(ids), "failures")
	expect.equal(arrivals, [], "arrivals")


func test_spawns_and_orders_before_the_start_are_kept() -> void:
	add(Build.slab())
	var crowd := add_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(-5, 1, 0), Vector3(0, 0, 5)])
	crowd.send([ids[0]], Vector3(5, 0, 0))
	crowd.despawn([ids[1]])
	crowd.advance(1.0)
	await start_of(crowd)
	expect.equal(Array(crowd.get_agent_ids()), [ids[0]], "ids")
	expect.near(where(crowd, ids[0]), Vector3(-5, 0, 0), 0.05, "position at the start")
	crowd.advance(15.0)
	expect.near(where(crowd, ids[0]), Vector3(5, 0, 0), 0.6, "position at the end")


func test_an_order_says_how_it_stands() -> void:
	add(Build.plaza())
	add(Build.region(Rect2(30, -5, 10, 10)))
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", in_a_row(5))
	var targets := [where(crowd, ids[1]) + Vector3.BACK * 2, Vector3(35, 0, 0), Vector3(19, 0, 19)]
	crowd.send_each(ids.slice(1, 4), targets)
	crowd.despawn([ids[4]])
	expect.equal(orders(crowd, ids), ["none", "active", "active", "active", "none"], "at once")
	crowd.advance(8.0)
	expect.equal(orders(crowd, ids), ["none", "arrived", "unreachable", "active", "none"], "later")


func test_a_visit_arrives_once() -> void:
	add(Build.plaza())
	var zone := add_zone(Vector3(10, 0, 0), {}, {radius = 3.0, stay_min = 2.0, stay_max = 2.0})
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	var ends := ends_of(crowd)
	crowd.visit(ids, zone)
	crowd.advance(60.0)
	expect.equal(ends, [["arrived", ids[0]]], "signals")
	expect.equal(orders(crowd, ids), ["arrived"], "orders")


func test_a_visit_to_a_zone_that_is_freed_fails_once() -> void:
	add(Build.plaza())
	var zone := add_zone(Vector3(15, 0, 0), {}, {radius = 2.0})
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(-15, 0, 0)])
	var ends := ends_of(crowd)
	crowd.visit(ids, zone)
	crowd.advance(2.0)
	zone.free()
	crowd.advance(60.0)
	expect.equal(ends, [["failed", ids[0]]], "signals")


func test_an_alarm_interrupts_an_order() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	var ends := ends_of(crowd)
	crowd.send(ids, Vector3(18, 0, 0))
	crowd.advance(1.0)
	var alarm := crowd.raise_alarm(Vector3.ZERO, 10.0)
	crowd.advance(2.0)
	crowd.clear_alarm(alarm)
	crowd.advance(60.0)
	expect.equal(ends, [["failed", ids[0]]], "signals")
	expect.equal(orders(crowd, ids), ["interrupted"], "orders")


func test_a_walk_that_makes_no_progress_is_stuck() -> void:
	add(Build.region(Rect2(-10, -0.6, 20, 1.2)))
	# Routes go round one that stands, so this one sways.
	var cow := add(NavigationObstacle3D.new(), {radius = 1.5})
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(-8, 0, 0)])
	var ends := ends_of(crowd)
	for step in 1200:
		cow.position.z = 0.1 * (step % 2)
		crowd.advance(0.25)
		if step == 2:
			crowd.send(ids, Vector3(8, 0, 0))
	expect.equal(ends, [["failed", ids[0]]], "signals")
	expect.equal(orders(crowd, ids), ["stuck"], "orders")


func test_an_order_that_the_script_ends_gives_no_signal() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", in_a_row(4))
	var ends := ends_of(crowd)
	crowd.send(ids, Vector3(18, 0, 18))
	crowd.advance(1.0)
	crowd.send([ids[0]], Vector3(-10, 0, -10))
	crowd.release([ids[1]])
	crowd.hold([ids[2]])
	crowd.despawn([ids[3]])
	crowd.advance(60.0)
	expect.equal(ends, [["arrived", ids[0]]], "signals")


func test_send_moves_one_and_not_their_company() -> void:
	add(Build.plaza(60))
	var crowd := await started_crowd(
		{population = 20, company_share = 1.0}, [{name = "Adult", age_min = 30, age_max = 40}]
	)
	var company := crowd.get_group_members(crowd.get_agent(crowd.get_agent_ids()[0]).group)
	expect.between(company.size(), 2, 20, "people in the company")
	var post := Vector3(58, 0, 58)
	crowd.send([company[0]], post)
	crowd.advance(240.0)
	expect.equal(Array(company).filter(crowd.get_agents_in_radius(post, 3).has), [company[0]], "there")


func test_orders_given_while_ticks_run_take_effect_in_their_order() -> void:
	add(Build.plaza(60))
	var crowd := await started_crowd({population = 4000, thread_count = 2, playing = true})
	var ids := crowd.spawn(&"adult", in_a_row(2))
	for turn in 40:
		await frames(1)
		var sent := turn % 2
		crowd.send(ids, Vector3(50, 0, turn))
		crowd.release([ids[1 - sent]])
		crowd.set_pace(ids, -1.0)
		expect.error(["set_pace", "factor"])
		var stands := orders(crowd, ids)
		expect.that(stands[sent] == "active" and stands[1 - sent] != "active", "orders: %s" % [stands])


func in_a_row(count: int) -> PackedVector3Array:
	return range(count).map(func(nth: int) -> Vector3: return Vector3(3 * nth - 12, 0, 0))


func orders(crowd: CrowdManager, ids: PackedInt64Array) -> Array:
	return Array(crowd.get_orders(ids))


## A list that gains an entry for each order that ends: how, and whose it was.
func ends_of(crowd: CrowdManager) -> Array:
	var ends := []
	crowd.agent_arrived.connect(func(id: int) -> void: ends.append(["arrived", id]))
	crowd.agent_order_failed.connect(func(id: int) -> void: ends.append(["failed", id]))
	return ends
