extends "res://support/life_case.gd"
## Finding people by where they are.


func test_queries_agree_with_looking_at_everyone() -> void:
	level.position = Vector3(3000, 40, -500)
	add(Build.plaza(30))
	var crowd := await started_crowd({population = 1500})
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for attempt in 25:
		crowd.advance(0.1 * (attempt % 4))
		var point := (
			level.position + Vector3(random.randf_range(-33, 33), 0, random.randf_range(-33, 33))
		)
		var reach := random.randf_range(1, 9)
		crowd.teleport(crowd.get_agent_ids()[attempt], point)
		crowd.despawn([crowd.spawn(&"adult", [point, point + Vector3.RIGHT])[0]])
		var ids := Array(crowd.get_agent_ids())
		var at := everywhere(crowd)
		var within := (
			range(ids.size())
			. filter(func(i): return at[i].distance_to(point) <= reach)
			. map(func(i): return ids[i])
		)
		var children := within.filter(func(id): return "Child" in crowd.get_agent(id).role)
		expect.equal(Array(crowd.get_agents_in_radius(point, reach)), within, "in a radius")
		expect.equal(
			Array(crowd.get_agents_in_radius(point, reach, &"CHILD")), children, "children"
		)
		expect.between(
			crowd.get_density(point, reach) * PI * reach * reach,
			within.size() - 0.1,
			within.size() + 0.1,
			"density"
		)
		var box := AABB(point - Vector3(reach, 1, 2), Vector3(2 * reach, 2, 4))
		expect.equal(
			crowd.get_agents_in_box(box).size(), count_where(at, box.has_point), "in a box"
		)
		var distances := Array(at).map(point.distance_to)
		distances.sort()
		var nearest := crowd.get_positions(crowd.get_nearest_agents(point, 40))
		expect.equal(Array(nearest).map(point.distance_to), distances.slice(0, 40), "the nearest")
	expect.equal(
		crowd.get_nearest_agents(Vector3.ZERO, 1 << 40).size(), crowd.get_agent_count(), "all"
	)


func test_a_ray_meets_the_first_body() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var child := crowd.spawn(&"child", [Vector3(-5, 0, 0)], {height = 1.1})[0]
	var adult := crowd.spawn(&"adult", [Vector3(5, 0, 0)], {height = 1.8})[0]
	crowd.hold([child, adult])
	crowd.advance(1.0)
	var along := func(y: float, role := &"") -> int:
		return crowd.get_agent_on_ray(Vector3(-900, y, 0), Vector3(900, y, 0), role)
	expect.equal(
		[along.call(0.5), along.call(1.5), along.call(2.0), along.call(0.5, &"adult")],
		[child, adult, -1, adult],
		"ids"
	)
	expect.equal(crowd.get_agent_on_ray(Vector3(5, 50, 0), Vector3(5, -50, 0)), adult, "from above")
	expect.equal(crowd.get_agent_on_ray(Vector3(0, 1, 0), Vector3(4, 1, 0)), -1, "too short")
	crowd.get_agents_in_radius(Vector3.ZERO, 5, &"adlut")
	expect.error(["get_agents_in_radius", "adlut", "adult"])
