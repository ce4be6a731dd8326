extends "res://support/life_case.gd"
## The first frame, and changes of the population.

const EVERYONE := {male = 1.0, female = 1.0}


func test_zones_have_about_their_later_visitors_at_once() -> void:
	add(Build.plaza(70))
	var towns := {
		"one park": [[Vector3.ZERO, EVERYONE, {radius = 12}]],
		"a faint one": [[Vector3.ZERO, {male = 0.2, female = 0.2}, {radius = 12}]],
		"long stays": [[Vector3.ZERO, EVERYONE, {radius = 20, stay_min = 200, stay_max = 400}]],
		"a full one": [[Vector3.ZERO, EVERYONE, {capacity = 12}]],
		"many":
		range(16).map(func(it): return [_lattice(it), EVERYONE, {activity = [0, 1, 4][it % 3]}]),
		"lines":
		range(16).map(
			func(it): return [_lattice(it), EVERYONE, {activity = 3, stay_min = 4, stay_max = 9}]
		),
	}
	for town: String in towns:
		var zones: Array = towns[town].map(func(it): return add_zone(it[0], it[1], it[2]))
		var crowd := await started_crowd({population = 700, warm_start = true})
		var counts := []
		for step in 13:
			counts.append(zones.reduce(func(sum, zone): return sum + zone.get_visitors().size(), 0))
			crowd.advance(40.0)
		var later: float = counts.slice(6).reduce(func(sum, it): return sum + it) / 7.0
		expect.between(counts[0] / later, 0.65, 1.35, "%s, at first over later" % town)
		expect.between(counts.max() / later, 1, 1.7, "%s, the rush over later" % town)
		for node: Node in zones + [crowd]:
			node.free()


func test_sitters_sit_from_the_first_frame_and_a_cold_start_has_none() -> void:
	add(Build.plaza())
	var stand := add_zone(
		Vector3.ZERO, EVERYONE, {activity = LcpZone.ACTIVITY_SIT, stay_min = 500, stay_max = 600}
	)
	stand.add_child(Build.made(CrowdSeats.new(), {rows = 2, columns = 6}))
	var crowd := await started_crowd({population = 100, warm_start = true})
	var ids := stand.get_visitors()
	var places := crowd.get_positions(ids)
	expect.equal(ids.size(), 12, "sitters")
	crowd.advance(2.0)
	for index in ids.size():
		expect.near(where(crowd, ids[index]), places[index], 0.01, "a sitter")
		expect.between(absf(places[index].z), 0.54, 0.56, "the z of their row")
	crowd.warm_start = false
	crowd.restart()
	await start_of(crowd)
	expect.equal(stand.get_visitors().size(), 0, "sitters at a cold start")


func test_a_source_has_its_flow_and_its_visitors_at_once() -> void:
	add(Build.plaza(60))
	var hall := add_zone(Vector3.ZERO, {}, {radius = 8, next_zones = [add_exit(Vector3(50, 0, 0))]})
	add(CrowdSource.new(), {position = Vector3(-50, 0, 0), radius = 3, destination = hall})
	var crowd := await started_crowd({warm_start = true})
	var at_first := Vector2(crowd.get_agent_count(), hall.get_visitors().size())
	crowd.advance(300.0)
	expect.between(at_first.x / crowd.get_agent_count(), 0.75, 1.3, "people, over those later")
	expect.between(at_first.y / hall.get_visitors().size(), 0.7, 1.4, "visitors, over those later")


func test_the_population_changes_out_of_sight_or_else_anywhere() -> void:
	add(Build.plaza(50))
	var camera: Camera3D = add(
		Camera3D.new(), {position = Vector3(0, 2, 20), physics_interpolation_mode = 2}
	)
	var crowd := await started_crowd({population = 300, appearance = CrowdManager.APPEARANCE_CUBES})
	var seen := func() -> Array:
		return Array(crowd.get_agent_ids()).filter(
			func(id): return camera.is_position_in_frustum(where(crowd, id))
		)
	var before: Array = seen.call()
	expect.between(before.size(), 100, 200, "people in view at the start")
	for population: int in [900, 220]:
		crowd.population = population
		expect.equal(
			[crowd.get_agent_count(), seen.call()], [population, before], "all, and those in view"
		)
	camera.look_at_from_position(Vector3(0, 200, 0), Vector3.ZERO, Vector3.FORWARD)
	for population: int in [500, 40]:
		crowd.population = population
		expect.equal(seen.call().size(), population, "people, with all the ground in view")


func _lattice(index: int) -> Vector3:
	return Vector3(index % 4 - 1.5, 0, (index >> 2) - 1.5) * 32
