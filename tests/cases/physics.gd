extends "res://support/life_case.gd"
## The bodies near a player, and impulses.
## Runs again with Jolt.


func test_rays_and_areas_meet_the_nearest_people_only() -> void:
	add(Build.plaza())
	var player := add_player(Node3D.new(), Vector3.ZERO)
	var crowd := await started_crowd({physics_count = 2})
	var ids := crowd.spawn(
		&"adult", [Vector3(2, 0, 0), Vector3(0, 0, 3), Vector3(-4, 0, 0), Vector3(15, 0, 0)]
	)
	crowd.hold(ids)
	var area: Area3D = add(Area3D.new())
	area.add_child(
		Build.made(CollisionShape3D.new(), {shape = Build.made(SphereShape3D.new(), {radius = 19})})
	)
	await play(crowd, 6)
	expect.equal(Array(ids).map(met_from_above.bind(crowd)), [ids[0], ids[1], -1, -1], "rays")
	var inside := area.get_overlapping_bodies().map(crowd.get_agent_from_node)
	inside.sort()
	expect.equal(inside, [ids[0], ids[1]], "the area")
	player.position.x = 16
	await play(crowd, 6)
	expect.equal(Array(ids).map(met_from_above.bind(crowd)), [-1, -1, -1, ids[3]], "after a move")


func test_a_character_cannot_walk_through_someone() -> void:
	add(Build.plaza())
	var player: CharacterBody3D = add_player(CharacterBody3D.new(), Vector3(-3, 0, 0))
	var box := Build.made(BoxShape3D.new(), {size = Vector3(0.5, 1.6, 1.0)})
	player.add_child(Build.made(CollisionShape3D.new(), {shape = box, position = Vector3.UP * 0.8}))
	var crowd := await started_crowd()
	crowd.hold(crowd.spawn(&"adult", [Vector3.ZERO]))
	for frame in 120:
		await play(crowd, 1)
		player.move_and_collide(Vector3(0.05, 0, 0))
	expect.between(player.position.x, -0.6, -0.35, "where the player was stopped")


func test_people_nudge_a_rigid_body_and_a_body_that_changes_hands_does_not_hurl_it() -> void:
	add(Build.plaza())
	var player := add_player(Node3D.new(), Vector3(-15, 0, 0))
	var crate: RigidBody3D = add(
		Build.collider(AABB(Vector3(-0.3, 0.6, -0.3), Vector3.ONE * 0.6), RigidBody3D.new()),
		{gravity_scale = 0.0, linear_damp = 2.0}
	)
	var crowd := await started_crowd({physics_count = 1})
	var ids := crowd.spawn(&"adult", [Vector3(-15, 0, 0), Vector3(-0.45, 0, 0)])
	crowd.hold(ids)
	await play(crowd, 6)
	player.position = Vector3.ZERO
	await play(crowd, 20)
	expect.between(crate.position.x, 0, 0.4, "the crate, after the body's jump")
	crowd.send([ids[1]], Vector3(5, 0, 0))
	await play(crowd, 90)
	expect.between(crate.position.length(), 1.2, 5, "the crate, pushed")


func test_an_impulse_moves_the_light_further_and_all_recover() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(0, 0, -5)], {weight = 50})
	ids.append_array(crowd.spawn(&"adult", [Vector3(0, 0, 5)], {weight = 100}))
	crowd.hold(ids)
	crowd.advance(1.0)
	crowd.apply_impulse(ids, Vector3(200, 0, 0))
	var furthest := [0.0, 0.0]
	for tick in 60:
		crowd.advance(TICK)
		furthest = range(2).map(func(i): return maxf(furthest[i], where(crowd, ids[i]).x))
	expect.that(furthest[1] > 0.3 and furthest[0] > 1.8 * furthest[1], "metres: %s" % [furthest])
	crowd.advance(8.0)
	expect.near(where(crowd, ids[0]), Vector3(0, 0, -5), 0.2, "where the light one ends")


func add_player(node: Node3D, at: Vector3) -> Node3D:
	node.add_to_group(&"gentio_player")
	return add(node, {position = at})


func play(crowd: CrowdManager, count: int) -> void:
	for frame in count:
		crowd.advance(1.0 / 60.0)
		await physics_frame


func met_from_above(id: int, crowd: CrowdManager) -> int:
	var ray := PhysicsRayQueryParameters3D.create(
		where(crowd, id) + Vector3.UP * 5, where(crowd, id)
	)
	return crowd.get_agent_from_node(
		level.get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
	)
