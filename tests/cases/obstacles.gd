extends "res://support/life_case.gd"
## The player, cars and gates.


func test_people_part_for_a_car_and_close_up_behind_it() -> void:
	add(Build.plaza(30))
	for has_lod: bool in [false, true]:
		var car := add_outline(Vector3(-22, 0, 0), Vector2(4.2, 1.8))
		var crowd := await started_crowd({lod_enabled = has_lod})
		var ids := crowd.spawn(&"adult", lattice(Rect2(-8, -6, 16, 12), 130))
		var homes := crowd.get_positions(ids)
		crowd.hold(ids)
		var is_under := func(at): return absf(at.x - car.position.x) < 2.1 and absf(at.z) < 0.9
		var run_over := 0
		for tick in 400:
			car.position.x += 3.0 * TICK
			crowd.advance(TICK)
			run_over += count_where(everywhere(crowd), is_under)
		crowd.advance(8.0)
		expect.equal(run_over, 0, "sightings under the car")
		var at := everywhere(crowd)
		expect.between(
			range(130).filter(func(i): return at[i].distance_to(homes[i]) < 0.4).size(),
			120,
			130,
			"back home"
		)
		crowd.free()
		car.free()


func test_a_closed_gate_changes_routes_and_an_open_one_restores_them() -> void:
	add_rooms(2.0, [0.0, 8.0])
	var gate := add_outline(Vector3.ZERO, Vector2(0.05, 2.0))
	var crowd := await started_crowd()
	var ends := [Vector3(-6, 0, 0), Vector3(6, 0, 0)]
	expect.between(widest(walk(crowd, ends[0], ends[1])), 6.9, 9, "round it")
	var changes := record(crowd.ground_changed)
	gate.avoidance_enabled = false
	expect.between(widest(walk(crowd, ends[0], ends[1])), 0, 0.6, "through it")
	var walker := crowd.spawn(&"adult", [Vector3(-12, 0, 0)])[0]
	crowd.send([walker], ends[1])
	crowd.advance(2.0)
	gate.avoidance_enabled = true
	crowd.advance(25.0)
	expect.near(where(crowd, walker), ends[1], 0.7, "someone who was on their way")
	expect.equal(changes.size(), 2, "changes of the ground")
	add_outline(Vector3(0, 0, 8), Vector2(1, 2.0))
	var failures := record(crowd.agent_order_failed)
	crowd.send([walker], ends[0])
	crowd.advance(2.0)
	expect.equal(failures, [walker], "failures, with both shut")


func test_followers_keep_up_round_a_wall_until_the_node_goes() -> void:
	add_rooms(1.5, [8.0])
	var guide := add(Node3D.new(), {position = Vector3(-10, 0, -5)})
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", lattice(Rect2(-18, -2, 4, 4), 12))
	crowd.follow(ids, guide)
	crowd.advance(15.0)
	guide.position = Vector3(5, 0, -5)
	crowd.advance(40.0)
	var gaps := Array(everywhere(crowd)).map(guide.position.distance_to)
	expect.that(gaps.min() > 0.7 and gaps.max() < 4.5, "metres from the guide: %s" % [gaps])
	guide.free()
	crowd.advance(0.1)
	expect.equal(with_state(crowd, &"wandering").size(), 12, "the free")
