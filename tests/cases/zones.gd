extends "res://support/case.gd"
## Zones attract whom they should, and follow the scene.

const STAYING := {stay_min = 600, stay_max = 600}


func test_each_zone_gathers_only_the_roles_that_it_interests() -> void:
	add(Build.plaza())
	var school := add_zone(Vector3(-10, 0, 0), {CHILD = 1})
	var bar := add_zone(Vector3(10, 0, 0), {"young": 1.0, "YoungFemale": 0.0}, {age_min = 21})
	var crowd := await started_crowd({population = 240})
	crowd.advance(40.0)
	expect.that(school.get_visitors().size() > 5 and bar.get_visitors().size() > 2, "both are used")
	for id in school.get_visitors():
		var person := crowd.get_agent(id)
		expect.that(person.role.begins_with("Child") and person.zone == school, str(person))
	for id in bar.get_visitors():
		var person := crowd.get_agent(id)
		expect.that(person.role == &"YoungMale" and person.age >= 21, str(person))


func test_capacity_limits_the_visitors() -> void:
	add(Build.plaza())
	var zone := add_zone(Vector3.ZERO, {male = 1, female = 1}, STAYING.merged({capacity = 7}))
	var crowd := await started_crowd({population = 100})
	crowd.advance(60.0)
	expect.equal(zone.get_visitors().size(), 7, "visitors")


func test_a_mirrored_turned_and_distant_level_works_like_a_clean_one() -> void:
	level.transform = Transform3D(
		Basis(Vector3.UP, 0.7).scaled(Vector3(-1.5, 1.5, 1.5)), Vector3(4000, 30, -3000)
	)
	var block := AABB(-Vector3(15, 1, 15), Vector3(30, 1, 30))
	for ground: Node3D in [Build.plaza(15), Build.collider(block), Build.csg(block)]:
		add(ground)
		var box := {shape = LcpZone.SHAPE_BOX, size = Vector3(4, 2, 10), capacity = 20}
		var zone := add_zone(Vector3(8, 0, 3), {adult = 1.0}, box)
		var crowd := await started_crowd({population = 100})
		crowd.advance(40.0)
		var visitors := Array(crowd.get_positions(zone.get_visitors())).map(zone.to_local)
		var inside := visitors.filter(AABB(Vector3(-2.3, -0.1, -5.3), Vector3(4.6, 0.2, 10.6)).has_point)
		expect.between(inside.size(), maxi(8, visitors.size()), 20, "visitors on " + ground.get_class())
		for node: Node in [crowd, zone, ground]:
			node.free()


func test_a_box_follows_its_parents_scale_and_rotation() -> void:
	add(Build.plaza())
	var parent := add(Node3D.new(), {rotation = Vector3(0, PI / 2, 0), scale = Vector3.ONE * 2})
	var box := {shape = LcpZone.SHAPE_BOX, size = Vector3(10, 1, 1.5)}
	var zone := add_zone(Vector3(0, 0, 3), {adult = 1.0}, STAYING.merged(box))
	zone.reparent(parent, false)
	var crowd := await started_crowd({population = 120, company_share = 0.0})
	crowd.advance(60.0)
	var visitors := crowd.get_positions(zone.get_visitors())
	var spread := AABB(Vector3(6, 0, 0), Vector3.ZERO)
	for at in visitors:
		spread = spread.expand(at)
	expect.between(visitors.size(), 20, 30, "visitors")
	expect.between(spread.size.x, 1, 4, "their spread across the box")
	expect.between(spread.size.z, 11, 21, "their spread along the box")


func test_a_zone_added_moved_or_freed_counts_from_the_next_tick() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var east := Vector3(10, 0, 0)
	expect.equal(crowd.get_zone_at(east), null, "with no zone")
	var first := add_zone(-east, {})
	var second := add_zone(east, {})
	crowd.advance(TICK)
	expect.equal(crowd.get_zone_at(east), second, "once added")
	second.position = -1.5 * east
	crowd.advance(TICK)
	expect.equal(crowd.get_zone_at(east), first, "once moved")
	first.free()
	expect.equal(crowd.get_zone_at(east), second, "once freed")


func test_interests_changed_in_place_count() -> void:
	add(Build.plaza(15))
	var zone := add_zone(Vector3.ZERO, {})
	var crowd := await started_crowd({population = 80})
	crowd.advance(20.0)
	expect.equal(zone.get_visitors().size(), 0, "visitors before")
	zone.interests.elderly = 1.0
	crowd.advance(25.0)
	expect.between(zone.get_visitors().size(), 5, 20, "visitors after")


func test_cells_meet_halfway_before_and_after_the_start() -> void:
	add(Build.plaza())
	var west := add_zone(Vector3(-10, 0, 0), {})
	var east := add_zone(Vector3(4, 0, 0), {})
	var inner := add_zone(Vector3(1, 0, 0), {}, {radius = 1})
	inner.reparent(east, false)
	for has_crowd: bool in [false, true]:
		if has_crowd:
			expect.equal((await started_crowd()).get_zone_at(inner.global_position), east, "zone")
		for point: Vector2 in [Vector2(-3.1, 0), Vector2(-19, 19), Vector2(-2.9, 0), Vector2(19, -19)]:
			expect.equal(covers(west, point), point.x < -3, "west holds %s" % point)
			expect.equal(covers(east, point), point.x > -3, "east holds %s" % point)
		expect.equal(inner.get_cell().size(), 0, "corners of the nested zone's cell")


func test_each_storey_has_its_own_cells() -> void:
	add(Build.plaza())
	add(Build.plaza(20, 4))
	var below := add_zone(Vector3(-10, 0, 0), {})
	var above := add_zone(Vector3(10, 4, 0), {})
	expect.that(covers(below, Vector2(10, 0)), "with no crowd, the lower cell runs under the upper")
	var crowd := await started_crowd()
	expect.equal(crowd.get_zone_at(Vector3(10, 0, 0)), below, "under the upper zone")
	expect.equal(crowd.get_zone_at(Vector3(-10, 4, 0)), above, "over the lower zone")
	expect.that(covers(above, Vector2(-10, 0)), "the upper cell runs over the lower zone")


func test_the_level_property_confines_ground_and_zones() -> void:
	var inside := add(Node3D.new(), {position = Vector3(100, 0, 0)})
	inside.add_child(Build.plaza(5))
	var own: LcpZone = LcpZone.new()
	inside.add_child(own)
	add(Build.plaza(30))
	add_zone(Vector3.ZERO, {adult = 1.0})
	var crowd := await started_crowd({level = inside, population = 20})
	expect.equal(crowd.get_zone_at(Vector3.ZERO), own, "the nearest zone")
	for at in everywhere(crowd):
		expect.near(at, inside.position, 7.1, "position")
	inside.free()
	expect.equal(crowd.level, null, "a level that was freed")


func covers(zone: LcpZone, point: Vector2) -> bool:
	return Geometry2D.is_point_in_polygon(point, zone.get_cell())
