extends "res://support/life_case.gd"
## Random calls and edits of the level, with a save at a random point of the frame.

const Fuzz := preload("res://support/fuzz.gd")

const MOMENTS := ["at once", "in a handler", "deferred", "in physics", "leaving the tree"]

var random := RandomNumberGenerator.new()
var crowd: CrowdManager
var chunks: Array[Node3D] = []
## What the signals have told: each person's zone, or an empty name.
var told := {}
var saved := PackedByteArray()
var wanted := {}


func test_a_save_made_at_any_point_of_a_frame_gives_the_same_crowd() -> void:
	for run in Fuzz.rounds(4):
		random.seed = run
		await build()
		for turn in 15:
			for change in random.randi_range(1, 4):
				stir()
				crowd.advance([0.0, 0.0, TICK, 2.0][random.randi() % 4])
			var moment: String = MOMENTS[turn % MOMENTS.size()]
			var what := "run %d, turn %d, %s" % [run, turn, moment]
			await save(moment)
			crowd.despawn(crowd.get_agent_ids().slice(0, 5))
			crowd.release(crowd.get_agent_ids())
			crowd.advance(1.0)
			expect.equal(crowd.load_state(saved), OK, what)
			var found := facts()
			var differing := wanted.keys().filter(func(key): return found.get(key) != wanted[key])
			expect.equal([found.size(), differing], [wanted.size(), []], what)
			crowd.advance(0.0)
			crowd.advance(0.0)
			var zones := {}
			for id in crowd.get_agent_ids():
				zones[id] = name_of(crowd.get_agent(id).zone)
			expect.that(told == zones, "the signals have told who is where: " + what)
		for chunk in chunks:
			chunk.free()
		clear()
	for message in expect.take_messages():
		expect.that("warning: " in message or "no ground just now" in message, message)


func build() -> void:
	chunks.clear()
	told.clear()
	add(Node3D.new(), {name = "Guide", position = Vector3(5, 0, 5)})
	add(Build.region(Rect2(10, 0, 4, 20)), {name = "Road", enabled = false})
	for index in 3:
		var chunk := add(Build.region(Rect2(index * 30, 0, 30, 20)), {name = "Chunk%d" % index})
		var zone := add_zone(Vector3(index * 30 + 20, 0, 10), {male = 1.0, female = 1.0})
		Build.made(zone, {name = "Zone%d" % index, activity = [0, 1, 4][index]}).reparent(chunk)
		chunks.append(chunk)
	crowd = add_crowd({population = 60, random_seed = random.seed})
	crowd.agent_spawned.connect(func(id): tell(id, null, &""))
	crowd.agent_removed.connect(func(id): tell(id, &"", null))
	crowd.agent_entered_zone.connect(func(id, zone): tell(id, &"", zone.name))
	crowd.agent_left_zone.connect(func(id, zone): tell(id, zone.name, &""))
	await start_of(crowd)


func tell(id: int, before: Variant, after: Variant) -> void:
	expect.equal(told.get(id), before, "what was known of %d before a signal" % id)
	told[id] = after
	if after == null:
		told.erase(id)


func stir() -> void:
	var everyone := crowd.get_agent_ids()
	var first := random.randi_range(0, maxi(everyone.size() - 4, 0))
	var ids := everyone.slice(first, first + 4)
	var point := Vector3(random.randf_range(0, 90), 0, random.randf_range(0, 20))
	var chunk := chunks[random.randi() % chunks.size()]
	var changes := [
		crowd.spawn.bind(&"adult", [point]),
		crowd.despawn.bind(ids.slice(0, 1)),
		crowd.send.bind(ids, point),
		crowd.hold.bind(ids),
		crowd.form_group.bind(ids, CrowdManager.FORMATION_DELTA),
		crowd.follow.bind(ids, level.get_child(0)),
		crowd.set_agent_data.bind(ids[0], &"bag", {at = point, chunk = level.get_child(0)}),
		crowd.set_population.bind(random.randi_range(40, 70)),
		crowd.set_crossing_open.bind(level.get_node("Road"), random.randf() < 0.5),
		level.get_child(0).set_name.bind("Guide%d" % random.randi()),
		chunk.get_child(0).translate.bind(Vector3(random.randf_range(-2, 2), 0, 0)),
		level.remove_child.bind(chunk) if chunk.get_parent() else level.add_child.bind(chunk),
		chunk.set_enabled.bind(random.randf() < 0.7),
	]
	changes[random.randi() % changes.size()].call()


func save(moment: String) -> void:
	saved = PackedByteArray()
	var now := func(_id := 0):
		saved = crowd.save_state()
		wanted = facts()
	match moment:
		"at once":
			now.call()
		"in a handler":
			crowd.despawn(crowd.get_agent_ids().slice(0, 3))
			crowd.agent_removed.connect(now, CONNECT_ONE_SHOT)
			crowd.advance(TICK)
		"deferred":
			now.call_deferred()
		"in physics":
			physics_frame.connect(now, CONNECT_ONE_SHOT)
		"leaving the tree":
			crowd.advance(TICK)
			level.get_child(1).tree_exiting.connect(now, CONNECT_ONE_SHOT)
			root.remove_child(level)
			root.add_child(level)
	while saved.is_empty():
		await process_frame


func facts() -> Dictionary:
	var found := {}
	for id in crowd.get_agent_ids():
		var agent := crowd.get_agent(id)
		found[id] = [agent, crowd.get_group_members(agent.group), crowd.get_agent_data(id, &"bag")]
	return found


func name_of(zone: LcpZone) -> StringName:
	return zone.name if zone else &""
