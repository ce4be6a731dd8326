extends "res://support/life_case.gd"
## Scripts that decide for people.


class Patrol:
	extends CrowdBehavior
	var batches := []
	var heard := []
	var posts: Array[Vector3] = []

	func _decide(crowd: CrowdManager, ids: PackedInt64Array) -> void:
		batches.append(ids)
		if not posts.is_empty():
			crowd.send(ids, posts.pop_front())

	func _on_message(
		_crowd: CrowdManager, ids: PackedInt64Array, topic: StringName, at: Vector3
	) -> void:
		heard.append([ids, topic, at])


class Vandal:
	extends CrowdBehavior

	func _decide(crowd: CrowdManager, ids: PackedInt64Array) -> void:
		crowd.despawn(ids)
		crowd.advance(1.0)
		get_parent().remove_child(self)
		queue_free()
		crowd.queue_free()


func test_it_gets_the_free_at_once_then_after_each_order_and_lets_them_go() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({}, [{name = "Guard"}, {name = "Other"}])
	var patrol := Patrol.new()
	patrol.posts = [Vector3(5, 0, 0), Vector3(5, 0, 0), Vector3(5, 0, 5)]
	crowd.get_node("Guard").add_child(patrol)
	var guard := crowd.spawn(&"guard", [Vector3.ZERO])
	crowd.spawn(&"other", [Vector3(-9, 0, 0)])
	crowd.advance(TICK)
	expect.equal(patrol.batches, [guard], "the first batch")
	var is_there := func(): return where(crowd, guard[0]).distance_to(Vector3(5, 0, 5)) < 0.8
	expect.between(time_until(crowd, is_there, 30), 6, 14, "seconds for the round")
	expect.equal(patrol.batches, [guard, guard, guard], "batches on the way")
	crowd.advance(2.0)
	expect.equal(crowd.get_agent(guard[0]).state, &"wandering", "with no new order")
	patrol.batches.clear()
	crowd.advance(20.0)
	expect.between(patrol.batches.size(), 4, 11, "times that a wanderer comes round in 20 s")


func test_a_role_s_comes_first_and_others_orders_are_left_alone() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({}, [{name = "Guard"}, {name = "Other"}])
	var own := Patrol.new()
	var common := Patrol.new()
	own.posts = [Vector3(15, 0, 0)]
	crowd.get_node("Guard").add_child(own)
	crowd.add_child(common)
	crowd.spawn(&"guard", [Vector3.ZERO])
	var others := crowd.spawn(&"other", [Vector3(-9, 0, 0)])
	crowd.advance(TICK)
	expect.equal(common.batches, [others], "what the manager's gets")
	crowd.send(others, Vector3(-9, 0, 3))
	crowd.advance(8.0)
	expect.equal(
		[common.batches.size(), crowd.get_agent(others[0]).state], [1, &"holding"], "after"
	)


func test_a_broadcast_reaches_behaviours_and_scripts_in_range() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var patrol := Patrol.new()
	crowd.add_child(patrol)
	var ids := crowd.spawn(&"adult", [Vector3(1, 0, 0), Vector3(9, 0, 0)])
	var messages := record(crowd.message_received)
	crowd.broadcast(&"music", Vector3.ZERO, 5.0)
	crowd.advance(TICK)
	expect.equal(messages, [[&"music", ids.slice(0, 1)]], "signals")
	expect.equal(patrol.heard, [[ids.slice(0, 1), &"music", Vector3.ZERO]], "what it heard")


func test_it_may_call_anything_and_free_the_crowd() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 20})
	crowd.add_child(Vandal.new())
	crowd.advance(3.0)
	await frames(2)
	expect.that(not is_instance_valid(crowd), "the crowd is gone")
