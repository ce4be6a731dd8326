extends "res://support/life_case.gd"
## A script's groups.

## The least and most of its box that each shape fills, and of its length over its width.
const SHAPES := {
	CrowdManager.FORMATION_SQUARE: [0.85, 1.0, 0.75, 1.33],
	CrowdManager.FORMATION_CIRCLE: [0.65, 0.85, 0.8, 1.25],
	CrowdManager.FORMATION_DELTA: [0.4, 0.65, 0.7, 1.2],
	CrowdManager.FORMATION_OVOID: [0.6, 0.85, 1.5, 2.6],
}


func test_each_shape_forms_unevenly_and_travels_at_any_size_and_detail() -> void:
	add(Build.plaza(150))
	for run: Array in [[24, false], [100, true], [500, true]]:
		for shape: int in SHAPES:
			var crowd := await started_crowd({lod_enabled = run[1]})
			var side := 1.3 * sqrt(run[0])
			var ids := crowd.spawn(&"adult", lattice(Rect2(-100, -side / 2, side, side), run[0]))
			var formed := record(crowd.group_formed)
			var group := crowd.form_group(ids, shape)
			crowd.send([ids[0]], Vector3(140, 0, 0))
			crowd.advance(40.0 + side * 1.5)
			var at := crowd.get_positions(ids)
			var what := "%d in shape %d: " % [run[0], shape]
			expect.equal(formed, [group], what + "signals")
			expect.between(middle(at).x + 100 - side / 2, 25, INF, what + "metres travelled")
			check_shape(at, SHAPES[shape], what)
			crowd.free()


func test_a_formation_turns_about_and_arrives() -> void:
	add(Build.plaza(50))
	var crowd := await started_crowd({lod_enabled = false})
	var ids := crowd.spawn(&"adult", lattice(Rect2(-4, -4, 8, 8), 45))
	var arrivals := record(crowd.agent_arrived)
	crowd.form_group(ids, CrowdManager.FORMATION_DELTA)
	crowd.send(ids, Vector3(-40, 0, 0))
	crowd.advance(20.0)
	crowd.send(ids, Vector3(35, 0, 0))
	crowd.advance(85.0)
	expect.equal(arrivals.size(), 45, "arrivals")
	expect.near(where(crowd, ids[0]), Vector3(35, 0, 0), 0.7, "the leader")
	check_shape(crowd.get_positions(ids), SHAPES[CrowdManager.FORMATION_DELTA], "")


func test_a_formation_gives_way_at_a_door_and_forms_again() -> void:
	add_rooms(1.2)
	for has_lod: bool in [false, true]:
		var crowd := await started_crowd({lod_enabled = has_lod})
		var ids := crowd.spawn(&"adult", lattice(Rect2(-18, -4, 8, 8), 49))
		var formed := record(crowd.group_formed)
		crowd.form_group(ids, CrowdManager.FORMATION_SQUARE)
		crowd.send(ids, Vector3(17, 0, 0))
		crowd.advance(80.0)
		expect.between(formed.size(), 2, 3, "times formed")
		check_shape(crowd.get_positions(ids), SHAPES[CrowdManager.FORMATION_SQUARE], "")
		crowd.free()


func test_two_marches_interleave_and_go_on_as_one() -> void:
	add(Build.plaza(70))
	var crowd := await started_crowd({lod_enabled = false})
	var north := crowd.spawn(&"adult", lattice(Rect2(-60, -12, 6, 6), 30))
	var south := crowd.spawn(&"young", lattice(Rect2(-60, 6, 6, 6), 30))
	var a := crowd.form_group(north, CrowdManager.FORMATION_CIRCLE)
	var b := crowd.form_group(south, CrowdManager.FORMATION_CIRCLE)
	crowd.send(north, Vector3(60, 0, 0))
	crowd.advance(10.0)
	var merged := crowd.merge_groups(a, b)
	crowd.advance(55.0)
	expect.equal(crowd.get_group_members(merged), north + south, "members")
	check_shape(crowd.get_positions(north + south), SHAPES[CrowdManager.FORMATION_CIRCLE], "")
	var halves := [north, south].map(func(ids): return middle(crowd.get_positions(ids)))
	expect.near(halves[0], halves[1], 1.6, "the middle of one half")
	expect.between(halves[0].x, -30, 30, "how far they have come")


func test_members_leave_and_leaders_are_replaced() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", lattice(Rect2(-15, -2, 4, 4), 9))
	var group := crowd.form_group(ids, CrowdManager.FORMATION_SQUARE)
	crowd.send(ids, Vector3(15, 0, 0))
	crowd.advance(5.0)
	crowd.send([ids[4]], Vector3(-15, 0, 15))
	expect.equal(
		[crowd.get_agent(ids[4]).group, crowd.get_agent(ids[5]).group], [-1, group], "groups"
	)
	crowd.despawn([ids[0]])
	crowd.set_formation(group, CrowdManager.FORMATION_CIRCLE)
	crowd.advance(45.0)
	var members := crowd.get_group_members(group)
	expect.equal([members.size(), members[0]], [7, ids[1]], "members, and the new leader")
	expect.near(middle(crowd.get_positions(members)), Vector3(15, 0, 0), 2.5, "the group")
	crowd.disband_group(group)
	expect.equal([crowd.get_group_members(group).size(), groups_of(crowd).size()], [0, 0], "after")
	expect.equal(crowd.form_group(members, 9), -1, "a group in no formation")
	expect.error(["form_group", "9", "FORMATION_"])


func check_shape(at: PackedVector3Array, bounds: Array, what: String) -> void:
	var points := PackedVector2Array(Array(at).map(func(it): return Vector2(it.x, it.z)))
	var box := Rect2(points[0], Vector2.ZERO)
	var gaps := []
	for point in points:
		box = box.expand(point)
		var distances := Array(points).map(point.distance_to)
		distances.erase(0.0)
		gaps.append(distances.min())
	var hull := Geometry2D.convex_hull(points)
	var area := 0.0
	for i in hull.size() - 1:
		area += (hull[i] - hull[0]).cross(hull[i + 1] - hull[0]) / 2
	expect.between(absf(area) / box.get_area(), bounds[0], bounds[1], what + "share of its box")
	expect.between(box.size.x / box.size.y, bounds[2], bounds[3], what + "length over width")
	expect.between(box.end.x - points[0].x, -0.01, 0.8, what + "metres ahead of the leader")
	expect.between(gaps.max() - gaps.min(), 0.2, 1.5, what + "how uneven the gaps are")
