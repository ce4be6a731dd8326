extends "res://support/life_case.gd"
## Doors, schedules, needs, the open world, carriers and `CrowdLink`.

const CLERK := {name = "Clerk", schedule = {8: &"Office", "17:30": "home"}}
const SHIFT := Vector3(-500.3, 20, 1000.7)


func add_door(at: Vector3, preset: int, properties := {}) -> LcpZone:
	var door := add_zone(at, {}, properties.merged({radius = 1.2}))
	door.apply_preset(preset)
	return door


func add_storeys(kind: int) -> CrowdLink:
	add(Build.region(Rect2(-20, -10, 20, 20)))
	add(Build.region(Rect2(0.5, -10, 20, 20), 5.0))
	var ends := {start_position = Vector3(-0.4, 0, 0), end_position = Vector3(0.9, 5, 0)}
	return add(CrowdLink.new(), ends.merged({kind = kind, capacity = 4}))


## Of colliders, with a roof and a door to the north.
func add_wagon() -> Node3D:
	var wagon := Node3D.new()
	wagon.name = "Wagon"
	wagon.add_to_group(&"gentio_carrier")
	for block: AABB in [
		AABB(Vector3(-5, -0.2, 0.05), Vector3(10, 0.2, 3)),
		AABB(Vector3(-5, 2.4, 0.05), Vector3(10, 0.1, 3)),
		AABB(Vector3(-5, 0, 0.05), Vector3(3.5, 2.4, 0.1)),
		AABB(Vector3(1.5, 0, 0.05), Vector3(3.5, 2.4, 0.1)),
	]:
		wagon.add_child(Build.collider(block))
	for x: float in [-20.0, 130.0]:
		add(Build.collider(AABB(Vector3(x, -1, -8), Vector3(40, 1, 8))))
	for x: float in [0.0, 150.0]:
		add_zone(Vector3(x, 0, -5), {})
	return add(wagon)


func shuttle(crowd: CrowdManager, wagon: Node3D, stand: float, to: float) -> void:
	crowd.advance(stand)
	var from := wagon.position.x
	for tick in 150:
		wagon.position.x = lerpf(from, to, (tick + 1) / 150.0)
		crowd.advance(TICK)


func test_a_preset_swaps_its_tag_and_keeps_the_others() -> void:
	var door := add_door(Vector3.ZERO, LcpZone.PRESET_HOME, {tags = ["north"]})
	door.apply_preset(LcpZone.PRESET_BUS_STOP)
	expect.equal(Array(door.tags), ["north", "bus_stop"], "the tags")


func test_residents_are_indoors_by_the_clock_and_a_save_keeps_them_there() -> void:
	add(Build.plaza())
	var home := add_door(Vector3(-15, 0, 0), LcpZone.PRESET_HOME)
	var office := add_door(Vector3(15, 0, 0), LcpZone.PRESET_OFFICE)
	var crowd := await started_crowd({population = 40, time_of_day = 3, warm_start = true}, [CLERK])
	expect.equal(home.get_visitors().size(), 40, "at home at night")
	var night := crowd.save_state()
	crowd.time_of_day = 12
	expect.equal(office.get_visitors().size(), 40, "at work after a jump to noon")
	crowd.send([1], Vector3.ZERO)
	crowd.advance(20)
	expect.between(where(crowd, 1).length(), 0, 1.5, "someone who was sent out")
	crowd.load_state(night)
	expect.equal([home.get_visitors().size(), crowd.population], [40, 40], "after loading")
	expect.equal(crowd.get_agents_in_radius(Vector3.ZERO, 50).size(), 0, "found outdoors")
	home.free()
	crowd.advance(60)
	expect.equal(
		crowd.get_agents_in_radius(Vector3.ZERO, 50).size(), 40, "once their home has gone"
	)
	expect.that("".join(expect.take_messages()).contains('no zone has the tag "home"'), "a warning")


func test_what_a_day_lacks_is_named_with_its_fix() -> void:
	add(Build.plaza())
	add_door(Vector3(-15, 0, 0), LcpZone.PRESET_HOME, {capacity = 4})
	var role := CLERK.merged({needs = {"thirst": 100, 3: 4}})
	var crowd := await started_crowd({population = 10}, [role])
	crowd.advance(1)
	var said := "".join(expect.take_messages())
	for part: String in ["no clock", 'the tag "office"', "room for 6", 'need "thirst"', '"3" = 4']:
		expect.that(part in said, part + " in " + said)
	crowd.set_need([1], &"hunger", 1)
	expect.that("hunger" in "".join(expect.take_messages()), "an unknown need is refused")
	expect.that(is_nan(crowd.get_need([999], &"thirst")[0]), "a stale id has no need")


func test_people_who_outgrow_their_homes_are_warned_of_at_once_and_once() -> void:
	add(Build.plaza())
	add_door(Vector3(-15, 0, 0), LcpZone.PRESET_HOME, {capacity = 4})
	add_door(Vector3(15, 0, 0), LcpZone.PRESET_OFFICE, {capacity = 9})
	var crowd := await started_crowd({time_of_day = 12}, [CLERK])
	crowd.spawn(&"Clerk", lattice(Rect2(0, 0, 4, 4), 4))
	expect.equal(expect.take_messages().size(), 0, "warnings while all have a home")
	crowd.spawn(&"Clerk", lattice(Rect2(0, 5, 4, 4), 2))
	expect.that('"home" lack room for 2' in "".join(expect.take_messages()), "a warning")
	crowd.spawn(&"Clerk", [Vector3.ZERO])
	crowd.advance(1)
	expect.equal(expect.take_messages().size(), 0, "warnings of each one more")
	add(CrowdSource.new(), {rate = 2.0})
	crowd.advance(TICK)
	expect.take_messages()
	for second in 6:
		crowd.advance(1)
	expect.that('"office" lack room' in "".join(expect.take_messages()), "of a source's people")


func test_the_generator_puts_doors_into_house_fronts() -> void:
	add(Build.slab(40))
	var houses: Array[AABB] = []
	for corner: Vector2 in [Vector2(-30, -30), Vector2(5, -30), Vector2(-30, 5), Vector2(5, 5)]:
		houses.append(AABB(Vector3(corner.x, 0, corner.y), Vector3(25, 9, 25)))
		add(Build.collider(houses[-1]))
	var crowd := await started_crowd({time_of_day = 6.5, day_length = 2400}, [CLERK])
	expect.take_messages()
	var doors := crowd.generate_zones(24, {home = 4, office = 1, shop = 1})
	expect.equal(doors.size(), 24, "the doors")
	for door in doors:
		var at := door.position + Vector3.UP
		var is_in_front := func(it: AABB):
			return it.has_point(at) and not it.grow(-0.8).has_point(at)
		expect.that(houses.any(is_in_front), "%s is at %s" % [door.name, at])
		expect.equal(door.activity, LcpZone.ACTIVITY_INSIDE, door.name)
	crowd.population = 100
	crowd.advance(500)
	expect.equal(with_state(crowd, &"inside").size(), 100, "at work")


func test_an_open_world_keeps_those_with_data() -> void:
	add(Build.plaza(300))
	var mark: Node3D = add(Node3D.new(), {position = Vector3(-200, 0, 0)})
	mark.add_to_group(&"gentio_focus")
	var crowd := await started_crowd({population = 100, population_radius = 50})
	crowd.set_agent_data(1, &"name", "Ana")
	mark.position.x = 200
	crowd.advance(8)
	expect.equal(crowd.get_agent_data(1, &"name"), "Ana", "the one with data")
	expect.between(crowd.get_agents_in_radius(mark.position, 55).size(), 90, 103, "those near")


func test_an_open_world_goes_over_streamed_chunks_and_a_shifting_origin() -> void:
	var mark: Node3D = add(Node3D.new(), {position = Vector3(32, 0, 0)})
	mark.add_to_group(&"gentio_focus")
	var chunks := {}
	stream(chunks, mark.position.x)
	var crowd := await started_crowd({population = 200, population_radius = 50})
	crowd.set_agent_data(1, &"name", "Ana")
	crowd.hold([1])
	var left_at := where(crowd, 1)
	for step in 1200:
		mark.position.x += 0.5 if step < 600 else -0.5
		stream(chunks, mark.position.x)
		if step % 250 == 100:
			level.position -= mark.global_position + Vector3(0, 3, 40)
		crowd.advance(2 * TICK)
		if step % 20 == 0:
			var near := crowd.get_agents_in_radius(mark.global_position, 56).size()
			expect.between(near, 170, 215, "those near at step %d" % step)
			expect.between(crowd.get_agent_ids().size(), 170, 230, "all at step %d" % step)
	expect.equal(crowd.get_agent(1).state, &"holding", "the one with data")
	expect.near(level.to_local(where(crowd, 1)), left_at, 1.0, "where they were left")


## Keeps the chunks of 64 m that are under `x` and to either side of it.
func stream(chunks: Dictionary, x: float) -> void:
	var wanted := range(floori(x / 64) - 1, floori(x / 64) + 2)
	for number: int in chunks.keys().filter(func(it): return it not in wanted):
		chunks[number].free()
		chunks.erase(number)
	for number: int in wanted.filter(func(it): return it not in chunks):
		chunks[number] = add(
			Build.region(Rect2(0, -64, 64, 128)), {position = Vector3(64 * number, 0, 0)}
		)


func test_ladders_and_jumps_play_their_clips() -> void:
	var link := add_storeys(CrowdLink.LINK_LADDER)
	var crowd := await started_crowd()
	var id := crowd.spawn(&"adult", [Vector3(-3, 0, 0)])[0]
	for trip: Array in [
		[CrowdLink.LINK_LADDER, Vector3(4, 5, 0), &"climb"],
		[CrowdLink.LINK_LADDER, Vector3(-3, 0, 0), &"climb_down"],
		[CrowdLink.LINK_ESCALATOR, Vector3(4, 5, 0), &"idle"],
		[CrowdLink.LINK_JUMP, Vector3(-3, 0, 0), &"jump"],
	]:
		link.kind = trip[0]
		crowd.advance(1)
		crowd.send([id], trip[1])
		var clips := {}
		for tick in 600:
			crowd.advance(TICK)
			if absf(where(crowd, id).y - 2.5) < 2:
				clips[crowd.get_agent_looks(id).clip] = true
		expect.equal(clips.keys(), [trip[2]], "the clips between the floors")
		expect.equal(crowd.get_agent_looks(id).clip, &"idle", "the clip afterwards")


func test_a_lift_tells_the_game_when_to_move() -> void:
	var lift := add_storeys(CrowdLink.LINK_LIFT)
	var crowd := await started_crowd()
	var heard := [lift.occupied, lift.vacated, lift.agent_entered, lift.agent_left].map(record)
	var departures := record(lift.lift_departed)
	crowd.send(crowd.spawn(&"adult", lattice(Rect2(-8, -2, 4, 4), 6)), Vector3(12, 5, 0), 2)
	var most := 0
	for step in 400:
		crowd.advance(0.2)
		most = maxi(most, lift.get_riders().size())
	expect.equal(heard.map(func(it): return it.size()), [1, 1, 6, 6], "the signals")
	expect.equal([most, departures.size()], [4, 3], "the most aboard, and the trips")
	expect.between(lift.get_lift_position().y, 4.99, 5.01, "where the cabin is left")


func test_a_link_that_is_freed_under_its_riders_loses_nobody() -> void:
	var ladder := add_storeys(CrowdLink.LINK_LADDER)
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", lattice(Rect2(-4, -2, 2, 4), 4))
	crowd.send(ids, Vector3(12, 5, 0), 2)
	crowd.advance(8)
	expect.that(ladder.get_riders().size() > 0, "someone climbs")
	ladder.free()
	crowd.advance(5)
	var is_on_a_floor := func(at: Vector3): return absf(at.y) < 0.01 or absf(at.y - 5) < 0.01
	expect.equal(count_where(everywhere(crowd), is_on_a_floor), 4, "on the ground")


func test_a_wagon_of_colliders_is_ridden_and_loses_nobody_when_it_is_freed() -> void:
	var wagon := add_wagon()
	var crowd := await started_crowd()
	shuttle(crowd, wagon, 2, 150)
	shuttle(crowd, wagon, 2, 0)
	var ids := crowd.spawn(&"adult", lattice(Rect2(-12, -7, 6, 4), 10))
	crowd.send(ids, Vector3(160, 0, -5), 2)
	shuttle(crowd, wagon, 30, 150)
	expect.equal(with_state(crowd, &"riding").size(), 10, "aboard")
	expect.between(Array(everywhere(crowd)).map(func(at): return at.y).max(), -0.1, 0.1, "highest")
	crowd.advance(40)
	expect.equal(crowd.get_agents_in_radius(Vector3(160, 0, -5), 4).size(), 10, "arrived")
	crowd.send(ids, Vector3(-10, 0, -5), 2)
	shuttle(crowd, wagon, 30, 75)
	wagon.free()
	crowd.advance(2)
	expect.that('"Wagon" left the level with 10' in "".join(expect.take_messages()), "a warning")
	expect.equal(crowd.get_agents_in_radius(Vector3(150, 0, -4), 20).size(), 10, "put down")


func test_a_wagon_keeps_its_riders_and_its_stops_through_shifts() -> void:
	var wagon := add_wagon()
	var crowd := await started_crowd()
	shuttle(crowd, wagon, 2, 150)
	shuttle(crowd, wagon, 2, 0)
	var ids := crowd.spawn(&"adult", lattice(Rect2(-12, -7, 6, 4), 10))
	crowd.send(ids, Vector3(160, 0, -5), 2)
	# While they come up, while they board, half-way, and as it stops.
	for seconds: float in [3.0, 4.0]:
		crowd.advance(seconds)
		level.position += SHIFT
	shuttle(crowd, wagon, 23, 75)
	var places := Array(everywhere(crowd)).map(wagon.to_local)
	level.position += SHIFT
	shuttle(crowd, wagon, 0, 150)
	expect.equal(with_state(crowd, &"riding").size(), 10, "aboard")
	for i in ids.size():
		expect.near(wagon.to_local(where(crowd, ids[i])), places[i], 0.02, "someone's place")
	level.position -= 4 * SHIFT
	crowd.advance(40)
	var goal := level.to_global(Vector3(160, 0, -5))
	expect.equal(crowd.get_agents_in_radius(goal, 4).size(), 10, "arrived")


func test_a_deck_is_read_again_for_a_crate_and_not_for_a_light() -> void:
	var wagon := add_wagon()
	var crowd := await started_crowd()
	crowd.advance(2)
	var changes := record(crowd.ground_changed)
	wagon.add_child(OmniLight3D.new())
	crowd.advance(2)
	expect.equal(changes.size(), 0, "changes of the ground for a light")
	wagon.add_child(Build.collider(AABB(Vector3(3, 0, 2), Vector3(1, 1, 1))))
	crowd.advance(2)
	expect.equal(changes.size(), 1, "changes of the ground for a crate")


func test_a_level_that_is_only_a_carrier_is_told_a_fix_that_works() -> void:
	for deck: Node3D in [Build.slab(10), Build.plaza(10)]:
		var ship: Node3D = add(Node3D.new(), {name = "Ship"})
		ship.add_to_group(&"gentio_carrier")
		ship.add_child(deck)
		var crowd := add_crowd({population = 20})
		expect.that('no ground but the carrier "Ship"' in await start_of(crowd), "the reason")
		expect.that("point the level property" in "".join(expect.take_messages()), "the fix")
		crowd.level = ship
		crowd.restart()
		expect.equal(await start_of(crowd), "", "the reason once it is the level")
		shuttle(crowd, ship, 1, 150)
		expect.equal(crowd.get_agents_in_radius(ship.position, 15).size(), 20, "aboard")
		clear()


func test_the_manuals_lift_follows_its_link() -> void:
	var lift := add_storeys(CrowdLink.LINK_LIFT)
	var page := FileAccess.get_file_as_string(
		ProjectSettings.globalize_path("res://") + "../docs/city.md"
	)
	var script := GDScript.new()
	script.source_code = page.get_slice("```gdscript\n", 1).get_slice("```", 0)
	expect.equal(script.reload(), OK, "compiling")
	var cabin: Node3D = script.new()
	lift.add_child(cabin)
	var crowd := await started_crowd()
	crowd.send(crowd.spawn(&"adult", [Vector3(-3, 0, 0)]), Vector3(12, 5, 0))
	crowd.advance(30)
	await frames(2)
	expect.between(cabin.position.y, 4.99, 5.01, "the cabin")
