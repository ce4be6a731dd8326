extends "res://support/case.gd"
## Bad input works or gets one clear message, and changes nothing.

const NOWHERE := Vector3(NAN, 0, INF)


func test_no_ground_fails_the_start_and_a_restart_recovers() -> void:
	var crowd := add_crowd({population = 5})
	expect.that("no ground" in await start_of(crowd), "the reason")
	await frames(5)
	expect.error(['CrowdManager "Crowd"', "no ground", "NavigationRegion3D"])
	add(Build.plaza())
	crowd.restart()
	await start_of(crowd)
	expect.equal(crowd.get_agent_count(), 5, "people")


func test_geometry_with_nowhere_to_walk_fails_the_start() -> void:
	add(Build.mesh(AABB(Vector3.ZERO, Vector3(0.2, 3, 0.2))))
	expect.that("nowhere to walk" in await start_of(add_crowd()), "the reason")
	expect.error(["Crowd", "max_slope"])


func test_a_bake_that_is_too_large_is_refused() -> void:
	add(Build.slab(20_000))
	var bounds := AABB(Vector3(-9000, -5, -9000), Vector3(18_000, 10, 18_000))
	expect.that("km²" in await start_of(add_crowd({bake_bounds = bounds})), "the reason")
	expect.error(["Crowd", "bake_bounds"])


func test_a_level_outside_the_tree_fails_the_start() -> void:
	var loose: Node3D = Build.made(Node3D.new(), {name = "Loose"})
	expect.that("Loose" in await start_of(add_crowd({level = loose})), "the reason")
	expect.error(["Crowd", "not in the scene tree"])
	loose.free()


func test_a_broken_polygon_is_left_out() -> void:
	var region := add(Build.plaza(), {name = "Square"})
	# Godot complains of it too, and from a thread it might do so at any time.
	NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	region.navigation_mesh.add_polygon([0, 1, 99])
	await frames(5)
	var crowd := add_crowd({population = 20})
	expect.take_messages()
	await start_of(crowd)
	expect.warning(["Square", "1 of its polygons"])
	expect_life(crowd)


func test_no_zone_one_zone_one_spot_and_a_line_all_work() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 60})
	expect_life(crowd)
	for x: float in [0, 0, 8, 16]:
		add_zone(Vector3(x, 0, 0), {adult = 1.0}, {radius = 3})
		expect_life(crowd)


func test_a_misspelt_role_is_warned_of_once_with_a_guess() -> void:
	add(Build.plaza())
	var zone := add_zone(Vector3.ZERO, {yuong = 1.0}, {name = "Bar"})
	var crowd := await started_crowd({population = 20})
	zone.position.x = 1
	expect_life(crowd)
	expect.warning(['LcpZone "Bar"', '"yuong"', 'Did you mean "young"?'])


func test_a_zones_bad_values_are_warned_of_and_mended() -> void:
	add(Build.plaza())
	var values := {name = "Odd", radius = NAN, stay_min = 9, stay_max = 3, age_min = INF}
	add_zone(Vector3.ZERO, {"adult": NAN, "child": "yes", 3: 1.0}, values)
	expect_life(await started_crowd({population = 40}))
	for word: String in ["radius", "stay_min", "age_min is", '"adult"', '"child"', '"3"']:
		expect.warning(["Odd", word])


func test_a_roles_bad_values_are_warned_of_and_mended() -> void:
	add(Build.plaza())
	var odd := {name = "Odd", age_min = 60, age_max = 20, height_max = NAN, speed_scatter = -1}
	var crowd := await started_crowd({population = 40}, [odd])
	for word: String in ["age_min", "height_max", "speed_scatter"]:
		expect.warning(['AgentRole "Odd"', word])
	for id in crowd.get_agent_ids():
		expect.between(crowd.get_agent(id).age, 20, 61, "age")
	expect_life(crowd)


func test_all_shares_zero_places_nobody_and_says_so() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 10}, [{name = "Ghost", share = 0}])
	expect.error(["Crowd", "population", "share"])
	expect.equal(crowd.get_agent_count(), 0, "people")
	expect.equal(crowd.spawn(&"Ghost", [Vector3.ZERO]).size(), 1, "spawned")


func test_a_bad_argument_prints_one_error_and_changes_nothing() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 10})
	var control := await started_twin({name = "Control", population = 10})
	var ids := crowd.get_agent_ids()
	var here := PackedVector3Array([Vector3.ZERO])
	var calls := [
		["dragon", "spawn", &"dragon", here],
		["position", "spawn", &"adult", PackedVector3Array([Vector3.ZERO, NOWHERE])],
		["weight", "spawn", &"adult", here, {weight = -5}],
		["wieght", "spawn", &"adult", here, {wieght = 70}],
		["height", "spawn", &"adult", here, {height = "tall"}],
		["position", "teleport", ids[0], NOWHERE],
		["target", "send", ids, NOWHERE],
		["radius", "send", ids, Vector3.ZERO, -1.0],
		["target", "send_each", ids, here],
		["factor", "set_pace", ids, NAN],
		["point", "face", ids, NOWHERE],
		["point", "get_zone_at", NOWHERE],
		["dragon", "get_role_color", &"dragon"],
		["seconds", "advance", NAN],
		["seconds", "advance", -1.0],
		["seconds", "advance", 1e12],
	]
	for entry: Array in calls:
		var answer: Variant = crowd.callv(entry[1], entry.slice(2))
		expect.error(['CrowdManager "Crowd"', entry[0], entry[1]])
		expect.that(not answer, "%s answered %s" % [entry[1], answer])
	crowd.advance(3.0)
	control.advance(3.0)
	expect.that(everywhere(crowd) == everywhere(control), "it is as one that had no such calls")


func test_a_bad_setting_prints_one_error_and_keeps_the_old_value() -> void:
	var crowd := CrowdManager.new()
	var zone := LcpZone.new()
	var role := AgentRole.new()
	for entry: Array in [
		[crowd, "population", -1],
		[crowd, "population", 1 << 40],
		[crowd, "tick_rate", 0],
		[crowd, "thread_count", -2],
		[crowd, "appearance", 9],
		[crowd, "ground_source", 9],
		[crowd, "max_slope", NAN],
		[crowd, "max_step_height", INF],
		[crowd, "bake_bounds", AABB(NOWHERE, Vector3.ONE)],
		[zone, "shape", -1],
		[role, "sex", 3],
		[role, "speed_model", 1 << 40],
	]:
		var before: Variant = entry[0].get(entry[1])
		entry[0].set(entry[1], entry[2])
		expect.error([entry[0].get_class(), entry[1], "Set it to"])
		expect.equal(entry[0].get(entry[1]), before, entry[1])
	for node: Node in [crowd, zone, role]:
		node.free()


func test_nodes_outside_the_tree_answer_with_nothing() -> void:
	var crowd := CrowdManager.new()
	var zone := LcpZone.new()
	crowd.advance(1.0)
	crowd.restart()
	expect.equal(crowd.get_zone_at(Vector3.ZERO), null, "the zone at a point")
	expect.that(
		zone.get_visitors().is_empty() and zone.get_cell().is_empty(), "no visitors or cell"
	)
	crowd.free()
	zone.free()


func expect_life(crowd: CrowdManager) -> void:
	var before := everywhere(crowd)
	crowd.advance(4.0)
	var after := everywhere(crowd)
	var moved := range(after.size()).filter(
		func(i: int): return after[i].distance_to(before[i]) > 1
	)
	expect.that(Array(after).all(func(at: Vector3): return at.is_finite()), "all are somewhere")
	expect.between(moved.size(), crowd.population / 2.0, crowd.population, "people on the move")
