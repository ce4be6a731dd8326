extends "res://support/case.gd"
## Each order does what it says.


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
