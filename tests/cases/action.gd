extends "res://support/life_case.gd"
## Blows, falls, hunts and players, as a script meets them. The core's tests have how people move.

const Puppet := preload("res://support/puppet.gd")


func set_up() -> void:
	super()
	add(Build.plaza(40.0))


func standing(crowd: CrowdManager, at: Vector3, role := &"adult") -> int:
	var ids := crowd.spawn(role, [at], {height = 1.8, weight = 75.0})
	crowd.hold(ids)
	crowd.face(ids, at + Vector3.BACK)
	return ids[0]


func test_a_clip_ends_when_its_own_model_says_and_a_save_keeps_it() -> void:
	var puppet := Puppet.baked(Puppet.of_nodes(), {attack = "Spin"})
	var crowd := await started_crowd({}, [{name = "Adult"}, {name = "Doll", characters = [puppet]}])
	var ids := [standing(crowd, Vector3.ZERO), standing(crowd, Vector3.RIGHT * 3, &"Doll")]
	var ended := record(crowd.clip_finished)
	crowd.play_once(ids, &" Attack")
	crowd.advance(0.3)
	crowd.load_state(crowd.save_state())
	expect.equal(crowd.get_agent_looks(ids[1]).animation, &"Spin", "what the doll plays")
	crowd.advance(0.5)
	expect.equal(ended, [[ids[0], &"attack"]], "after 0.8 s")
	crowd.advance(5.0)
	expect.equal(ended, [[ids[0], &"attack"], [ids[1], &"attack"]], "in the end")
	crowd.play_once(ids, &"hit")
	crowd.kill(ids)
	crowd.advance(2.0)
	expect.equal(ended.size(), 2, "signals, as a fall cuts a clip short")
	crowd.play_once(ids, &"atack")
	expect.error(["play_once", "atack", "attack"])


func test_every_look_lies_down_and_gets_up_with_no_camera() -> void:
	var old: CrowdCharacter = load("res://samples/puppet_2.res")
	var crowd := await started_crowd({}, [{name = "Adult"}, {name = "Doll", characters = [old]}])
	for subject: Array in [[&"Adult", &"Head"], [&"Doll", &"Body"]]:
		var id := standing(crowd, Vector3.ZERO, subject[0])
		var bone := func() -> Transform3D: return crowd.get_bone_transform(id, subject[1])
		crowd.advance(2.0)
		var upright: Transform3D = bone.call()
		crowd.knock_down([id], Vector3.ZERO, 4.0)
		expect.near(bone.call().origin, upright.origin, 0.001, "the pose before the next tick")
		crowd.advance(2.0)
		expect.between(bone.call().origin.y, 0.0, 0.45, "%s: metres up while down" % subject[0])
		expect.between(bone.call().basis.y.y, -0.3, 0.3, "%s: how upright" % subject[0])
		expect.equal(crowd.get_agent_looks(id).clip, &"die", "the clip")
		expect.equal(
			crowd.get_agent_on_ray(Vector3(0, 3, 0.3), Vector3(0, 0, 0.3)), id, "from above"
		)
		expect.equal(crowd.get_agent_on_ray(Vector3(-3, 1, 0), Vector3(3, 1, 0)), -1, "over them")
		crowd.advance(1.5)
		expect.equal(crowd.get_agent_looks(id).clip, &"get_up", "the clip")
		crowd.advance(2.0)
		expect.between(bone.call().basis.y.y, 0.9, 1.01, "how upright at last")
		crowd.despawn([id])


func test_a_handler_may_kill_and_free_and_nobody_dead_is_in_a_batch() -> void:
	var crowd := await started_crowd()
	var men := crowd.spawn(&"AdultMale", lattice(Rect2(-6, -4, 4, 8), 30))
	var women := crowd.spawn(&"AdultFemale", lattice(Rect2(2, -4, 4, 8), 30))
	var states := []
	crowd.agents_in_reach.connect(
		func(ids: PackedInt64Array, targets: PackedInt64Array) -> void:
			states.append_array(crowd.get_states(ids + targets))
			crowd.kill(targets)
	)
	crowd.hold(women)
	crowd.hunt(men, &"female")
	crowd.advance(30.0)
	expect.equal(Array(crowd.get_states(women)).count("dead"), 30, "the dead")
	expect.that(states.size() >= 60 and "dead" not in states, "all were alive")
	expect.equal(
		crowd.get_states([999]) + crowd.get_roles([999, men[0]]),
		["", "", "AdultMale"] as PackedStringArray,
		"words"
	)
	crowd.hunt(men, &"femail")
	expect.error(["hunt", "femail", "female"])
	var bait: Node3D = add(Node3D.new())
	crowd.chase(men, bait)
	crowd.advance(1.0)
	bait.free()
	crowd.advance(TICK)
	expect.equal(with_state(crowd, &"chasing"), [], "those who chase what has gone")
	crowd.corpse_lifetime = 5.0
	crowd.advance(0.5)
	expect.equal(crowd.get_agent_count(), 30, "people, once the dead are cleared")


func test_a_car_is_slowed_by_each_and_a_slow_one_is_stopped() -> void:
	var crowd := await started_crowd()
	var hits := record(crowd.agent_hit)
	for speed: float in [12.0, 2.5]:
		var ids := [0, 2, 4].map(func(x): return standing(crowd, Vector3.RIGHT * x))
		var car := Build.collider(AABB(Vector3(-2, 0.1, -1), Vector3(4, 1.3, 2)), RigidBody3D.new())
		car.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		add(car, {mass = 750.0, gravity_scale = 0.0, linear_velocity = Vector3.RIGHT * speed})
		car.position.x -= 5.0
		car.add_to_group(&"gentio_player")
		hits.clear()
		for frame in 90:
			crowd.advance(1.0 / 60.0)
			await physics_frame
		if speed > 5.0:
			expect.equal(hits.map(func(it): return it[0]), ids, "who was hit")
			expect.between(
				car.linear_velocity.x, 8.8, 9.3, "m/s after three of a tenth of its mass"
			)
		else:
			expect.that(hits.is_empty() and car.linear_velocity.x < 1.5, "people stop a slow one")
		car.free()
		crowd.despawn(ids)


func test_someone_who_is_jostled_flinches_turns_and_signals_once() -> void:
	var crowd := await started_crowd()
	var id := standing(crowd, Vector3.ZERO)
	var player: Node3D = add(Node3D.new(), {position = Vector3(-2, 0, 0)})
	player.add_to_group(&"gentio_player")
	var bumps := record(crowd.agent_bumped)
	for tick in 33:
		player.position.x += 1.5 * TICK
		crowd.advance(TICK)
	expect.equal(crowd.get_agent_looks(id).clip, &"hit", "the clip")
	crowd.advance(1.0)
	expect.equal(bumps, [[id, player]], "bumps")
	expect.near(crowd.get_headings([id])[0], Vector3.LEFT, 0.2, "where they face")


func test_someone_looks_out_of_their_own_eyes() -> void:
	var crowd := await started_crowd()
	var ids := [0, 2, 4].map(func(x): return standing(crowd, Vector3.RIGHT * x))
	for pair: Array in [
		[[], ids[0]], [ids[0], ids[1]], [ids.slice(0, 2), ids[2]], [PackedInt64Array(ids), -1]
	]:
		var met := crowd.get_agent_on_ray(Vector3(0, 1.6, 0), Vector3(9, 1.6, 0), &"", pair[0])
		expect.equal(met, pair[1], "without %s" % [pair[0]])
	crowd.get_agent_on_ray(Vector3.ZERO, Vector3.ONE, &"", "me")
	expect.error(["exclude", "an id"])


func test_a_seed_gives_a_look_again_in_another_crowd() -> void:
	var crowd := await started_crowd({population = 9})
	var other := await started_crowd({random_seed = 5})
	var first := crowd.get_agent_ids()[4]
	var person := crowd.get_agent(first)
	var traits := {look_seed = crowd.get_agent_looks(first).look_seed, age = person.age}
	var twin := other.spawn(person.role, [Vector3.ZERO], traits)[0]
	other.load_state(other.save_state())
	for key: String in ["skin", "hair", "top", "bottom"]:
		expect.equal(other.get_agent_looks(twin)[key], crowd.get_agent_looks(first)[key], key)


func test_two_crowds_share_the_capacity_of_a_zone() -> void:
	var zone := add_zone(Vector3.ZERO, {adult = 1.0}, {capacity = 5, stay_min = 99.0, stay_max = 99.0})
	var crowds := [add_crowd({population = 60}), add_crowd({name = "Second", population = 60})]
	await start_of(crowds[0])
	await start_of(crowds[1])
	var most := zone.get_visitors().size()
	for tick in 900:
		crowds.map(func(it): it.advance(TICK))
		most = maxi(most, zone.get_visitors().size())
	expect.equal(most, 5, "the most visitors")


func test_a_road_hides_nothing_and_a_wall_does() -> void:
	for child in level.get_children():
		child.free()
	add(Build.region(Rect2(-20, -20, 18, 40)))
	add(Build.region(Rect2(2, -20, 18, 40)))
	add(Build.slab(20.0))
	add(Build.mesh(AABB(Vector3(0, 0, 2), Vector3(0.2, 3, 9))))
	var crowd := add_crowd()
	await start_of(crowd)
	var ids := crowd.spawn(&"adult", [Vector3(-6, 0, 0), Vector3(-6, 0, 9)])
	var point := Vector3(6, 1, 0)
	crowd.hold(ids)
	crowd.face(ids, point)
	crowd.advance(4.0)
	expect.equal(crowd.get_witnesses(point, 20.0), ids.slice(0, 1), "witnesses")
	expect.equal(crowd.explode(point, 20.0, 300.0), ids.slice(0, 1), "caught")


func test_two_crowds_pass_each_other_share_a_zone_and_keep_a_post_once() -> void:
	var zone := add_zone(
		Vector3(0, 0, 20), {adult = 1.0, guard = 1.0}, {stay_min = 99.0, stay_max = 99.0}
	)
	var posts := [&"", &"Guard"].map(
		func(it): return add(CrowdPost.new(), {role = it, position = Vector3(30, 0, it.length())})
	)
	var crowds := [add_crowd(), add_crowd({name = "Guards"}, [{name = "Guard"}])]
	await start_of(crowds[0])
	await start_of(crowds[1])
	expect.equal(
		crowds.map(func(it): return it.get_agent_ids()[-1]),
		posts.map(func(it): return it.get_agent()),
		"keepers"
	)
	expect.equal(crowds.map(func(it): return it.get_agent_count()), [1, 1], "people")
	var east: PackedInt64Array = crowds[0].spawn(&"adult", lattice(Rect2(-12, -2, 5, 4), 20))
	var west: PackedInt64Array = crowds[1].spawn(&"Guard", lattice(Rect2(7, -2, 5, 4), 20))
	crowds[0].send(east, Vector3(14, 0, 0), 3.0)
	crowds[1].send(west, Vector3(-14, 0, 0), 3.0)
	var closest := INF
	for tick in 700:
		crowds.map(func(it): it.advance(TICK))
		var theirs: PackedVector3Array = crowds[1].get_positions(west)
		for at: Vector3 in crowds[0].get_positions(east):
			closest = minf(closest, Array(theirs).map(at.distance_to).min())
	expect.between(closest, 0.28, 0.8, "metres between the closest of the two")
	expect.between(middle(crowds[0].get_positions(east)).x, 10.0, 16.0, "where one has got to")
	crowds[0].visit(east.slice(0, 2), zone)
	crowds[1].visit(west.slice(0, 3), zone)
	crowds.map(func(it): it.advance(40.0))
	expect.equal(zone.get_visitors(), east.slice(0, 2) + west.slice(0, 3), "visitors")
