extends "res://support/life_case.gd"
## An open world moves its origin, and the crowd goes along.

const Drawn := preload("res://support/drawn.gd")

const SHIFT := Vector3(-500.3, 20, 1000.7)


func test_everyone_goes_along_and_nothing_is_built_again() -> void:
	for is_baked: bool in [false, true]:
		for moves_root: bool in [true, false]:
			add(Build.slab(20) if is_baked else Build.plaza(20))
			add(Build.mesh(AABB(Vector3(-1, 0, -9), Vector3(2, 2, 2))))
			add(Build.link(Vector3(-5, 0, 15), Vector3(5, 0, 15)))
			add_outline(Vector3(0, 0, 10), Vector2(2, 2))
			var zone := add_zone(Vector3(-10, 0, -10), {adult = 1.0}, {stay_min = 99, stay_max = 99})
			var crowd := await started_crowd({population = 100})
			crowd.advance(20.0)
			var walker := crowd.spawn(&"adult", [Vector3(-15, 0, 3)])[0]
			crowd.send([walker], Vector3(15, 0, 3))
			crowd.advance(1.0)
			var changes := record(crowd.ground_changed)
			var before := everywhere(crowd)
			var visitors := zone.get_visitors()
			for node: Node3D in [level] if moves_root else level.get_children():
				node.position += SHIFT
			crowd.advance(TICK)
			for i in before.size():
				expect.near(everywhere(crowd)[i], before[i] + SHIFT, 0.15, "someone")
			crowd.advance(35.0)
			expect.near(where(crowd, walker), Vector3(15, 0, 3) + SHIFT, 0.7, "someone who was sent")
			expect.that(visitors and Array(visitors).all(zone.get_visitors().has), "visits go on")
			expect.equal(changes.size(), 0, "changes of the ground")
			clear()
			level.position = Vector3.ZERO


func test_calls_right_after_the_move_mean_the_new_places() -> void:
	add(Build.plaza(20))
	var crowd := await started_crowd()
	var id := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	level.position += SHIFT
	expect.near(where(crowd, id), SHIFT, 0.01, "where they are")
	level.position += SHIFT
	expect.equal(Array(crowd.get_agents_in_radius(2 * SHIFT, 1)), [id], "who is found")
	level.position += SHIFT
	var other := crowd.spawn(&"adult", [level.to_global(Vector3.BACK * 5)])[0]
	level.position += SHIFT
	crowd.send([id], level.to_global(Vector3.RIGHT * 8))
	crowd.hold([other])
	crowd.advance(12.0)
	expect.near(level.to_local(where(crowd, id)), Vector3.RIGHT * 8, 0.7, "someone who was sent")
	expect.near(level.to_local(where(crowd, other)), Vector3.BACK * 5, 0.1, "a newcomer")


func test_a_part_that_moves_alone_takes_nobody_along() -> void:
	var yard := add(Build.plaza(20))
	var lift := add(Build.region(Rect2(30, 0, 3, 3)))
	var crowd := await started_crowd()
	var id := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	crowd.hold([id])
	for part: Node3D in [lift, yard]:
		part.position.x += 2
		crowd.advance(1.0)
		expect.near(where(crowd, id), Vector3.ZERO, 0.01, "where they stand")
	lift.position += SHIFT + Vector3.UP * 0.05
	yard.position += SHIFT
	crowd.advance(1.0)
	expect.near(where(crowd, id), SHIFT, 0.01, "after a shift in which the lift rises")


func test_a_level_that_drifts_keeps_its_crowd_in_place() -> void:
	add(Build.plaza(5))
	var crowd := await started_crowd()
	var id := crowd.spawn(&"adult", [Vector3.ONE])[0]
	crowd.hold([id])
	var changes := record(crowd.ground_changed)
	for speed: float in [0.0002, 0.37]:
		for tick in 600:
			level.position += Vector3(1, 0.1, -0.7) * speed
			crowd.advance(TICK)
	expect.near(level.to_local(where(crowd, id)), Vector3(1, 0, 1), 0.02, "where they stand")
	expect.equal(changes.size(), 0, "changes of the ground")


func test_the_level_changes_and_is_baked_again_after_a_shift() -> void:
	add(Build.slab())
	var crowd := await started_crowd()
	level.position += SHIFT
	add(Build.collider(AABB(Vector3(-0.5, 0, -5), Vector3(1, 3, 10))))
	var changes := record(crowd.ground_changed)
	crowd.rebake()
	level.position += SHIFT
	var deadline := Time.get_ticks_msec() + START_LIMIT_MS
	while changes.is_empty() and Time.get_ticks_msec() < deadline:
		crowd.advance(TICK)
		await process_frame
	expect.between(local_detour(crowd), 5, 7, "round the new wall")
	add(Build.region(Rect2(-3, -7, 6, 14)), {travel_cost = 20.0})
	crowd.advance(1.0)
	expect.between(local_detour(crowd), 6.8, 9, "round a new lawn")


func test_a_shift_during_the_first_bake_counts() -> void:
	add(Build.slab(30))
	var crowd := add_crowd({population = 50})
	await frames(2)
	level.position += SHIFT
	await start_of(crowd)
	var top := AABB(Vector3(-30, -0.1, -30) + SHIFT, Vector3(60, 0.2, 60))
	var is_on_it := func(at: Vector3) -> bool: return top.has_point(at)
	expect.equal(count_where(everywhere(crowd), is_on_it), 50, "people on the floor")


func test_bodies_stand_ins_and_what_is_drawn_go_along_between_ticks() -> void:
	add(Build.plaza(20))
	add(Node3D.new()).add_to_group(&"gentio_player")
	var scene := PackedScene.new()
	scene.pack(add(Node3D.new()))
	var crowd := await started_crowd(
		{promotion_scene = scene, promotion_count = 0, appearance = CrowdManager.APPEARANCE_CUBES}
	)
	crowd.lod_enabled = false
	add(Camera3D.new())
	var ids := crowd.spawn(&"adult", [Vector3(2, 0, 0), Vector3(0, 0, 3), Vector3(-3, 0, 0)])
	crowd.hold(ids)
	var nodes := [crowd.promote(ids[1]), crowd.promote(ids[2])]
	crowd.take_over(ids[2], nodes[1])
	crowd.advance(1.0)
	level.position += SHIFT
	await frames(2)
	expect.near(nodes[0].global_position, Vector3(0, 0, 3) + SHIFT, 0.01, "a stand-in")
	expect.near(nodes[1].global_position, Vector3(-3, 0, 0) + SHIFT, 0.01, "one that drives")
	for body: Node3D in crowd.find_children("", "AnimatableBody3D", true, false):
		expect.near(body.global_position, SHIFT, 3.5, "a body")
	var floats := Drawn.instances(Drawn.layers(crowd)[0])[0]
	var drawn := Vector3(floats[3], floats[7], floats[11])
	expect.near(drawn, Vector3(2, 0, 0) + SHIFT, 1.0, "what is drawn")
	crowd.advance(1.0)
	expect.near(where(crowd, ids[2]), Vector3(-3, 0, 0) + SHIFT, 0.01, "someone who is driven")


func local_detour(crowd: CrowdManager) -> float:
	var track := walk(crowd, level.to_global(Vector3(-6, 0, 0)), level.to_global(Vector3(6, 0, 0)))
	track.assign(track.map(level.to_local))
	return widest(track)
