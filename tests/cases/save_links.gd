extends "res://support/life_case.gd"
## What a save says of the game's nodes, resources and roles, and what it tells the game.

const SCRIPT := "res://support/stand_in.gd"


func test_nodes_and_resources_among_the_values_come_back_as_themselves() -> void:
	var crowd := await square()
	var friends: Array[Node3D] = [level.get_node("Player")]
	var by_name: Dictionary[StringName, Script] = {stand_in = load(SCRIPT)}
	var numbers: Array[int] = [1, 2]
	crowd.set_agent_data(1, &"bag", {friends = friends, scripts = by_name, numbers = numbers})
	var saved := crowd.save_state()
	clear()
	crowd = await square()
	crowd.load_state(saved)
	var bag: Dictionary = crowd.get_agent_data(1, &"bag")
	expect.equal(bag.friends, [level.get_node("Player")], "the node")
	expect.equal([bag.scripts, bag.numbers], [by_name, numbers], "the rest")
	expect.that(
		(
			bag.friends.is_same_typed(friends)
			and bag.scripts.is_same_typed(by_name)
			and bag.numbers.is_same_typed(numbers)
		),
		"the containers have their types"
	)


func test_what_cannot_be_saved_is_named_and_the_rest_of_the_value_stays() -> void:
	var crowd := await square()
	var loop := [7]
	loop.append(loop)
	var outside := Curve.new()
	outside.resource_path = "user://curve.tres"
	var freed := Node.new()
	var unfit := {curve = Curve.new(), outside = outside, call = clear, freed = freed}
	for key: String in unfit:
		crowd.set_agent_data(1, key, [7, unfit[key]])
	crowd.set_agent_data(1, &"loop", loop)
	freed.free()
	expect.equal(crowd.load_state(crowd.save_state()), OK, "loading")
	loop.clear()
	for key: String in unfit.keys() + ["loop"]:
		expect.warning(["save_state", '"%s" of person 1' % key, "left out"])
		expect.equal(crowd.get_agent_data(1, key), [7, null], key)


func test_a_node_is_found_after_a_rename_or_a_move_in_the_tree() -> void:
	for change: String in ["before the save", "after it", "in a patch", "added late"]:
		var crowd := await square()
		var player := level.get_node("Player")
		crowd.follow([1], player)
		crowd.take_over(2, player)
		crowd.advance(TICK)
		if change == "before the save":
			player.reparent(level.get_node("Car"))
			player.name = "Driver"
			player.position.x = 3
		var saved := crowd.save_state()
		if change != "after it":
			clear()
			crowd = await square()
			player = level.get_node("Player")
		if change == "added late":
			level.remove_child(player)
		elif change != "before the save":
			player.reparent(level.get_node("Car"))
			player.name = "Hero"
		crowd.load_state(saved)
		if change == "added late":
			level.add_child(player)
		player.position = Vector3(-15, 0, 0)
		crowd.advance(40.0)
		expect.near(where(crowd, 1), player.position, 3.0, "the follower, " + change)
		expect.near(where(crowd, 2), player.position, 0.01, "the one who is moved, " + change)
		clear()


func test_a_closed_crossing_waits_for_its_chunk() -> void:
	var crowd := await square()
	var road := add(Build.region(Rect2(20, 0, 9, 9)), {name = "Road"})
	crowd.set_crossing_open(road, false)
	var saved := crowd.save_state()
	road.free()
	for turn in 2:
		crowd.load_state(saved)
		crowd.advance(1.0)
		saved = crowd.save_state()
	road = add(Build.region(Rect2(20, 0, 9, 9)), {name = "Road"})
	crowd.advance(TICK)
	expect.that(not crowd.is_crossing_open(road), "it is closed")


func test_a_load_tells_of_another_person_under_the_same_id() -> void:
	var crowd := await square()
	crowd.set_agent_data(1, &"name", "Ana")
	crowd.broadcast(&"shout", Vector3.ZERO, 99.0)
	var saved := crowd.save_state()
	clear()
	crowd = await square({random_seed = 5, promotion_scene = scene_of(Node3D.new())})
	crowd.set_agent_data(1, &"name", "Eva")
	crowd.promote(1)
	var heard := []
	var note := func(id: int, what: String):
		if id == 1:
			heard.append([what, crowd.get_agent_data(1, &"name")])
	crowd.agent_removed.connect(note.bind("removed"))
	crowd.agent_spawned.connect(note.bind("spawned"))
	var demoted := record(crowd.agent_demoted)
	var messages := record(crowd.message_received)
	crowd.load_state(saved)
	crowd.advance(0.0)
	expect.equal(heard, [["removed", "Eva"], ["spawned", "Ana"]], "the signals")
	expect.equal([demoted.size(), messages.size()], [1, 1], "demotions and broadcasts")
	crowd.load_state(saved)
	crowd.advance(0.0)
	expect.equal(heard.size(), 2, "signals, after a load of the same people")


func test_the_people_of_a_renamed_role_are_its_people() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 10}, [{name = "Guard"}])
	var saved := crowd.save_state()
	crowd.free()
	var roles: Array[Dictionary] = [
		{name = "Thief"}, {name = "Watchman", former_names = ["Guard"], age_min = 50}
	]
	crowd = await started_crowd({}, roles)
	crowd.load_state(saved)
	expect.equal(crowd.get_agents_in_radius(Vector3.ZERO, 99, &"Watchman").size(), 10, "watchmen")


func test_a_smaller_population_keeps_those_with_orders_or_values() -> void:
	var crowd := await square({population = 40})
	crowd.set_agent_data(40, &"gold", 1)
	crowd.hold([32])
	crowd.follow([24], level.get_node("Player"))
	crowd.population = 3
	expect.equal(Array(crowd.get_agent_ids()), [24, 32, 40], "those who are left")


func test_a_save_loaded_before_the_start_can_be_read_and_added_to() -> void:
	var crowd := await square()
	crowd.set_agent_data(1, &"gold", 7)
	var saved := crowd.save_state()
	crowd.restart()
	crowd.load_state(saved)
	crowd.restart()
	expect.equal([crowd.get_agent_data(1, &"gold"), crowd.get_agent(1).state], [7, &"away"], "one")
	var newcomer := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	crowd.hold([1, newcomer])
	await start_of(crowd)
	expect.equal(with_state(crowd, &"holding"), [1, newcomer], "those who hold")
	expect.equal([crowd.get_agent_count(), crowd.get_agent_data(1, &"gold")], [11, 7], "the crowd")


func square(properties := {}) -> CrowdManager:
	add(Build.plaza())
	add(Node3D.new(), {name = "Player", position = Vector3(9, 0, 9)})
	add(Node3D.new(), {name = "Car"})
	return await started_crowd(properties.merged({population = 10, company_share = 0.0}))
