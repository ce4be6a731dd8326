extends "res://support/case.gd"
## Signals come once and in order, and their handlers may do anything.

const BRIEF := {stay_min = 2, stay_max = 3}


func test_started_comes_once_after_the_population() -> void:
	add(Build.plaza())
	var crowd := add_crowd({population = 5})
	var spawned := record(crowd.agent_spawned)
	var seen := []
	crowd.started.connect(func(): seen.append([crowd.is_started(), spawned.size()]))
	await frames(10)
	expect.equal(seen, [[true, 5]], "what each handler saw")


func test_spawns_and_removals_are_signalled_by_advance_or_the_next_frame() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var spawned := record(crowd.agent_spawned)
	var removed := record(crowd.agent_removed)
	var ids := crowd.spawn(&"child", [Vector3.ZERO, Vector3.ONE])
	crowd.advance(0.0)
	expect.equal(spawned, Array(ids), "spawned")
	crowd.despawn([ids[1], ids[1]])
	await frames(2)
	expect.equal(removed, [ids[1]], "removed")


func test_entering_and_leaving_agree_with_the_visitors() -> void:
	add(Build.plaza(12))
	var zone := add_zone(Vector3.ZERO, {adult = 1.0}, BRIEF)
	var crowd := await started_crowd({population = 80})
	var entered := record(crowd.agent_entered_zone)
	var left := record(crowd.agent_left_zone)
	crowd.advance(12.0)
	expect.that(not left.is_empty(), "someone left")
	for visit: Array in left:
		expect.that(visit in entered, "%s had entered" % [visit])
		entered.erase(visit)
	var staying := Array(zone.get_visitors()).map(func(id: int): return [id, zone])
	staying.sort()
	entered.sort()
	expect.equal(entered, staying, "those who entered and did not leave")


func test_visitors_leave_a_freed_zone() -> void:
	add(Build.plaza(12))
	var zone := add_zone(Vector3.ZERO, {adult = 1.0})
	var crowd := await started_crowd({population = 80})
	crowd.advance(15.0)
	var visitors := zone.get_visitors()
	var left := record(crowd.agent_left_zone)
	zone.free()
	crowd.advance(TICK)
	expect.that(not visitors.is_empty(), "it had visitors")
	for id in visitors:
		expect.that([id, null] in left and crowd.get_agent(id).zone == null, "%d left" % id)


func test_a_handlers_order_takes_effect_within_the_same_advance() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(-3, 0, 0)])
	var arrivals := record(crowd.agent_arrived)
	var turn_back := func(id: int) -> void:
		crowd.send([id], Vector3(-3 * signf(where(crowd, id).x), 0, 0))
	crowd.agent_arrived.connect(turn_back)
	crowd.send(ids, Vector3(3, 0, 0))
	crowd.advance(40.0)
	expect.between(arrivals.size(), 5, 12, "lengths walked")


func test_a_handler_may_despawn_and_free_zones() -> void:
	add(Build.plaza(12))
	add_zone(Vector3.ZERO, {adult = 1.0})
	var crowd := await started_crowd({population = 80})
	var entered := record(crowd.agent_entered_zone)
	var destroy := func(id: int, zone: LcpZone) -> void:
		crowd.despawn([id])
		if zone:
			zone.get_visitors()
			zone.free()
	crowd.agent_entered_zone.connect(destroy)
	crowd.advance(20.0)
	expect.that(not entered.is_empty(), "someone entered")
	expect.equal(crowd.get_agent_count(), 80 - entered.size(), "people")
	expect.equal(crowd.get_zone_at(Vector3.ZERO), null, "the zone")


func test_a_handler_that_spawns_for_each_spawn_does_not_hang() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	crowd.agent_spawned.connect(func(_id: int): crowd.spawn(&"adult", [Vector3.ZERO]))
	crowd.spawn(&"adult", [Vector3.ZERO])
	crowd.advance(10 * TICK)
	expect.between(crowd.get_agent_count(), 11, 13, "people")


func test_a_handler_may_advance_within_an_allowance() -> void:
	add(Build.plaza(100))
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(-90, 0, 0)], {preferred_speed = 1.0})
	crowd.send(ids, Vector3(90, 0, 0))
	crowd.agent_spawned.connect(func(_id: int): crowd.advance(25.0))
	crowd.hold(crowd.spawn(&"adult", [Vector3(0, 0, 50), Vector3(0, 0, 60)]))
	crowd.advance(0.0)
	expect.error(["Crowd", "advance", "handler"])
	expect.between(where(crowd, ids[0]).x, -42, -39, "x after two of three advances")


func test_a_handler_may_restart_the_crowd() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 4})
	var starts := record(crowd.started)
	crowd.agent_arrived.connect(func(_id: int): crowd.restart(), CONNECT_ONE_SHOT)
	crowd.send(crowd.get_agent_ids(), Vector3.ZERO, 3.0)
	crowd.advance(60.0)
	expect.that(not crowd.is_started(), "the advance ended at the restart")
	await frames(10)
	expect.equal([starts.size(), crowd.get_agent_count()], [1, 4], "starts and people")


func test_a_handler_may_take_the_level_out_of_the_tree_or_free_the_crowd() -> void:
	add(Build.plaza())
	add_zone(Vector3.ZERO, {adult = 1.0})
	var crowd := await started_crowd({playing = true})
	crowd.agent_spawned.connect(func(_id: int): root.remove_child(level), CONNECT_ONE_SHOT)
	var id := crowd.spawn(&"child", [Vector3.ZERO])[0]
	crowd.advance(3.0)
	expect.between(where(crowd, id).length(), 1, 6, "metres walked out of the tree")
	root.add_child(level)
	crowd.agent_spawned.connect(func(_id: int): crowd.queue_free())
	crowd.population = 10
	await frames(3)
	expect.that(not is_instance_valid(crowd), "it was freed")


func test_a_script_that_extends_the_manager_keeps_its_callbacks() -> void:
	add(Build.plaza())
	var crowd: ScriptedCrowd = add(ScriptedCrowd.new(), {population = 0})
	await frames(120)
	expect.that(crowd.frames > 100, "its _process ran")
	expect.between(where(crowd, crowd.walker).x, 1, 3.5, "metres walked")


class ScriptedCrowd:
	extends CrowdManager

	var walker := 0
	var frames := 0

	func _ready() -> void:
		walker = spawn(&"adult", [Vector3.ZERO])[0]
		send([walker], Vector3(10, 0, 0))

	func _process(_delta: float) -> void:
		frames += 1
