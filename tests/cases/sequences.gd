extends "res://support/life_case.gd"
## Gates, blocks of seats, and going on from one zone to the next.

const EVERYONE := {male = 1.0, female = 1.0}

## The zones that each person has stayed in, in order.
var visits := {}


func test_gates_in_a_fence_share_the_load_and_serve_everyone_once() -> void:
	var stand := _add_stand({stay_min = 900, stay_max = 900})
	var gates := _add_fence([-8.0, 0.0, 8.0], stand)
	for destination: LcpZone in [gates[0], stand]:
		add(
			CrowdSource.new(),
			{position = Vector3(-20, 0, 32), destination = destination, rate = 0.45}
		)
	var crowd := await _start()
	crowd.advance(200.0)
	var seated := Array(stand.get_visitors())
	expect.between(seated.size(), 100, 160, "people seated")
	for id: int in seated:
		expect.that(
			visits[id].size() == 2 and visits[id][0] in gates, "the way in is %s" % [visits[id]]
		)
	for gate: LcpZone in gates:
		var served := seated.filter(func(id): return visits[id][0] == gate).size()
		expect.between(served / float(seated.size()), 0.2, 0.5, "the share of one gate")


func test_nobody_of_the_population_gets_in_unserved() -> void:
	var stand := _add_stand({interests = EVERYONE, stay_min = 900, stay_max = 900})
	add_zone(Vector3(25, 0, -15), EVERYONE, {stay_min = 900, stay_max = 900})
	var gates := _add_fence([-8.0, 8.0], stand)
	var along_the_fence := Curve3D.new()
	[Vector3(0, 0, 0.7), Vector3(15, 0, 0.7)].map(along_the_fence.add_point)
	gates[1].add_child(Build.made(Path3D.new(), {curve = along_the_fence}))
	var crowd := await _start()
	var points := range(100).map(func(it): return Vector3(-30 + 0.6 * it, 0, 20 + it % 15))
	var ids := crowd.spawn(&"adult", points)
	crowd.advance(300.0)
	var inside := Array(ids).filter(func(id): return where(crowd, id).z < 2)
	expect.between(inside.size(), 80, 100, "people inside")
	for id: int in inside:
		var served: Array = visits.get(id, []).filter(func(zone): return zone in gates)
		expect.equal(served.size(), 1, "the gates that someone has passed")


func test_someone_inside_does_not_go_out_to_queue_and_a_rush_waits_behind_the_line() -> void:
	var stand := _add_stand({stay_min = 900, stay_max = 900})
	var gate: LcpZone = _add_fence([0.0], stand)[0]
	add(Build.collider(AABB(Vector3(20, 0, -35), Vector3(1, 2, 35))))
	var crowd := await _start()
	var insider := crowd.spawn(&"adult", [Vector3(35, 0, -25)])
	var rush := crowd.spawn(&"adult", range(60).map(func(it): return Vector3(it * 0.5 - 15, 0, 36)))
	crowd.visit(insider + rush, stand)
	crowd.advance(70.0)
	expect.equal(visits[insider[0]], [stand], "the stays of the one inside")
	expect.between(crowd.get_agents_in_radius(gate.position, 4).size(), 3, 9, "people at the gate")


func test_a_company_of_the_population_queues_together() -> void:
	var stand := _add_stand({interests = EVERYONE, stay_min = 900, stay_max = 900})
	var gates := _add_fence([-8.0, 8.0], stand)
	var inside := add(
		CrowdArea.new(), {position = Vector3(0, 0, -16), size = Vector3(82, 2, 50), density = 0}
	)
	var crowd := await _start({population = 80, company_share = 1.0})
	inside.free()
	crowd.advance(240.0)
	expect.between(stand.get_visitors().size(), 65, 80, "people seated")
	for id in stand.get_visitors():
		if crowd.get_agent(id).age >= 12:
			expect.that(visits[id][0] in gates, "the way in is %s" % [visits[id]])


func test_a_script_hears_of_the_arrival_at_the_goal_and_not_at_the_gate() -> void:
	var stand := _add_stand()
	var gate: LcpZone = _add_fence([0.0], stand)[0]
	var crowd := await _start()
	var id := crowd.spawn(&"adult", [Vector3(10, 0, 25)])[0]
	var arrived_in := []
	crowd.agent_arrived.connect(func(who): arrived_in.append(crowd.get_agent(who).zone))
	crowd.visit([id], stand)
	crowd.advance(2.0)
	expect.equal(crowd.get_agent(id).destination, gate, "the destination")
	crowd.load_state(crowd.save_state())
	crowd.advance(60.0)
	expect.equal([visits[id], arrived_in], [[gate, stand], [stand]], "their stays and arrivals")
	expect.equal(crowd.get_agent(id).destination, null, "the destination of a visitor")


func test_the_least_busy_comes_first_and_companions_stay_together() -> void:
	add(Build.plaza(40))
	var rooms := [-10, 25].map(
		func(x): return add_zone(Vector3(x, 0, -20), {}, {stay_min = 900, stay_max = 900})
	)
	var hall := add_zone(Vector3(-10, 0, 0), {}, {stay_min = 1, stay_max = 2, next_zones = rooms})
	var settings := {destination = hall, company_share = 0.7, max_agent_count = 80, radius = 2}
	add(CrowdSource.new(), settings.merged({position = Vector3(-10, 0, 25)}))
	var crowd := await _start()
	crowd.advance(200.0)
	for room: LcpZone in rooms:
		expect.between(room.get_visitors().size(), 33, 47, "visitors of a room")
	var people := Array(crowd.get_agent_ids()).map(crowd.get_agent).filter(
		func(it): return it.group >= 0
	)
	expect.between(people.size(), 42, 70, "people in company")
	for person: Dictionary in people:
		var leader := crowd.get_agent(crowd.get_group_members(person.group)[0])
		expect.equal(person.zone, leader.zone, "the room of a companion")


func test_a_stand_empties_when_it_closes_and_its_source_rests() -> void:
	add(Build.plaza(40))
	var exit := add_exit(Vector3(25, 0, 0))
	var stand := _add_stand(
		{stay_min = 900, stay_max = 900, opens_at = 8, closes_at = 12, next_zones = [exit]}
	)
	add(CrowdSource.new(), {position = Vector3(0, 0, 5), destination = stand})
	var crowd := await _start({time_of_day = 9})
	crowd.advance(60.0)
	expect.between(stand.get_visitors().size(), 25, 60, "people seated")
	var ids := stand.get_visitors()
	crowd.time_of_day = 13
	crowd.advance(90.0)
	expect.equal(Array(ids).filter(crowd.has_agent), [], "those who are left of them")
	expect.between(crowd.get_agent_count(), 0, 0, "people")


func test_a_raked_stand_of_its_own_fills_every_seat() -> void:
	add(Build.slab(40))
	var stand := _add_stand(
		{stay_min = 900, stay_max = 900}, {rows = 8, columns = 30, rise = 0.45, builds_stand = true}
	)
	add(
		CrowdSource.new(),
		{position = Vector3(0, 0, -30), destination = stand, rate = 2.0, max_agent_count = 240}
	)
	var crowd := await _start()
	crowd.advance(220.0)
	var heights := Array(crowd.get_positions(stand.get_visitors())).map(func(at): return at.y)
	expect.equal(heights.size(), 240, "people seated")
	expect.between(heights.max(), 3.1, 3.5, "the height of the last row")


func test_a_copy_of_a_stand_builds_its_own() -> void:
	var seats := add(CrowdSeats.new(), {builds_stand = true, rise = 0.3})
	var copy := add(seats.duplicate(), {rows = 9})
	expect.equal([seats.get_child_count(true), copy.get_child_count(true)], [2, 2], "meshes")
	expect.between(copy.get_child(1, true).get_aabb().size.y, 2.39, 2.41, "the copy's height")
	expect.between(seats.get_child(1, true).get_aabb().size.y, 0.89, 0.91, "the first one's")


func test_a_broken_sequence_is_warned_of_and_strands_nobody() -> void:
	add(Build.plaza())
	add(Build.region(Rect2(30, 0, 10, 10)))
	var brief := {stay_min = 1, stay_max = 2, radius = 2}
	var island := add_zone(Vector3(35, 0, 5), {}, {name = "Island"})
	var outside := Build.made(LcpZone.new(), {name = "Outside"})
	var one := add_zone(Vector3(-5, 0, 0), {}, brief.merged({name = "One"}))
	one.next_zones = [
		add_zone(Vector3(5, 0, 0), {}, brief.merged({name = "Two", next_zones = [one]}))
	]
	var cut := add_zone(Vector3(0, 0, 9), {}, brief.merged({name = "Cut", next_zones = [island]}))
	var blind := add_zone(
		Vector3(0, 0, -9), {}, brief.merged({name = "Blind", next_zones = [null, outside]})
	)
	var crowd := await _start()
	var said := "\n".join(expect.take_messages())
	for words in [
		'"One": its next_zones lead back',
		'"Cut": there is no way',
		'"Blind": an entry',
		'"Blind": "Outside"'
	]:
		expect.that(words in said, words + " is in " + said)
	outside.free()
	for zone: LcpZone in [one, cut, blind]:
		crowd.visit(crowd.spawn(&"adult", [zone.position, zone.position + Vector3.LEFT]), zone)
	crowd.advance(200.0)
	expect.take_messages()
	for id in crowd.get_agent_ids():
		expect.equal(crowd.get_agent(id).state, &"wandering", "the state")


func test_a_save_goes_on_the_same_on_any_thread_count() -> void:
	var stand := _add_stand({next_zones = [add_exit(Vector3(25, 0, -15))]})
	add(CrowdSource.new(), {position = Vector3(0, 0, 30), destination = stand, rate = 2.0})
	_add_fence([-8.0, 8.0], stand)
	add(CrowdArea.new(), {position = Vector3(0, 0, 20), travel_cost = 3, roles = ["child"]})
	var crowd := await _start({thread_count = 1})
	crowd.advance(50.0)
	var save := crowd.save_state()
	crowd.advance(40.0)
	var later := everywhere(crowd)
	crowd.free()
	crowd = await _start({thread_count = 3})
	crowd.load_state(save)
	crowd.advance(40.0)
	expect.equal(everywhere(crowd), later, "everyone")


func test_seats_that_nobody_can_use_are_warned_of() -> void:
	add(Build.plaza())
	add(CrowdSeats.new(), {name = "Loose"})
	add_zone(Vector3.ZERO, {}).add_child(Build.made(CrowdSeats.new(), {name = "Idle", rows = -3}))
	await _start()
	var said := "\n".join(expect.take_messages())
	for words in ['"Loose": it is under no', '"Idle": the activity', '"Idle": rows is -3']:
		expect.that(words in said, words + " is in " + said)


func _start(properties := {}) -> CrowdManager:
	var crowd := await started_crowd(properties)
	visits = {}
	crowd.agent_entered_zone.connect(func(id, zone): visits.get_or_add(id, []).append(zone))
	return crowd


func _add_stand(properties := {}, block := {rows = 8, columns = 24}) -> LcpZone:
	var stand := add_zone(Vector3(0, 0, -15), {}, {radius = 10, activity = LcpZone.ACTIVITY_SIT})
	stand.add_child(Build.made(CrowdSeats.new(), block))
	return Build.made(stand, properties)


## A floor, and a fence across it at z = 5 with a gate in a gap at each of `gaps`.
func _add_fence(gaps: Array, stand: LcpZone) -> Array:
	add(Build.slab(40))
	var gates := []
	var from := -40.0
	for x: float in gaps + [40.6]:
		add(Build.collider(AABB(Vector3(from, 0, 4.9), Vector3(x - 0.6 - from, 2, 0.2))))
		from = x + 0.6
	for x: float in gaps:
		gates.append(add_zone(Vector3(x, 0, 5), {}, {radius = 1, next_zones = [stand]}))
		gates[-1].apply_preset(LcpZone.PRESET_GATE)
	return gates
