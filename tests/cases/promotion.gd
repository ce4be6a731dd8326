extends "res://support/life_case.gd"
## Stand-ins, and people whom a node moves.

const Drawn := preload("res://support/drawn.gd")
const StandIn := preload("res://support/stand_in.gd")


func test_those_near_a_player_are_promoted_with_a_margin_from_a_pool() -> void:
	add(Build.plaza())
	var player := add(Node3D.new(), {position = Vector3(-10, 0, 0)})
	player.add_to_group(&"gentio_player")
	add(Camera3D.new())
	var crowd := await started_crowd(
		{promotion_scene = scene_of(StandIn.new()), lod_enabled = false, appearance = 0}
	)
	var ids := crowd.spawn(&"adult", [Vector3.ZERO, Vector3(15, 0, 0)], {height = 1.75})
	crowd.hold(ids)
	var promoted := record(crowd.agent_promoted)
	var demoted := record(crowd.agent_demoted)
	for x: float in [-3.9, -4.1, -3.9, -5.4, -3.9]:
		player.position.x = x
		crowd.advance(0.1)
	var node := crowd.get_promoted_node(ids[0])
	expect.equal(
		[promoted, demoted, crowd.get_agent_from_node(node)], [[[ids[0], node]], [], ids[0]], "signals"
	)
	expect.near(node.global_basis.z, crowd.get_headings(ids)[0], 0.01, "its heading")
	var counts := Drawn.layers(crowd).map(func(it): return Drawn.instances(it).size())
	expect.equal(counts.max(), 1, "drawn")
	player.position.x = 14
	crowd.advance(0.1)
	expect.equal(node.calls, [[ids[0], 1.75], "demoted", [ids[1], 1.75]], "the same node's calls")
	expect.near(node.global_position, Vector3(15, 0, 0), 0.01, "the node")
	crowd.despawn([ids[1]])
	crowd.advance(0.1)
	expect.equal([crowd.get_promoted_ids().size(), node.is_inside_tree()], [0, false], "after")
	crowd.free()
	expect.that(not is_instance_valid(node), "the pool goes with the crowd")


func test_the_crowd_steers_a_stand_in_until_a_script_takes_over_and_others_avoid_it() -> void:
	add(Build.plaza())
	var crowd := await started_crowd(
		{promotion_scene = scene_of(StandIn.new()), lod_enabled = false}
	)
	var id := crowd.spawn(&"adult", [Vector3(-15, 0, 0)])[0]
	var who := crowd.get_agent(id)
	var node := crowd.promote(id)
	crowd.send([id], Vector3(-8, 0, 0))
	crowd.advance(2.0)
	var looks := crowd.get_agent_looks(id)
	expect.equal(
		[looks.clip, looks.size.y, looks.skin.r > looks.skin.b],
		[&"walk", who.height, true],
		"looks"
	)
	crowd.advance(8.0)
	expect.near(node.global_position, Vector3(-8, 0, 0), 0.6, "the node, steered")
	var others := crowd.spawn(&"adult", lattice(Rect2(-4, -3, 8, 6), 50))
	crowd.hold(others)
	crowd.take_over(id, node)
	node.rotation.y = PI / 2
	var closest := INF
	for tick in 400:
		node.position.x += 1.2 * TICK
		crowd.advance(TICK)
		closest = minf(
			closest, Array(crowd.get_positions(others)).map(node.position.distance_to).min()
		)
	expect.near(where(crowd, id), node.global_position, 0.05, "the person, taken over")
	expect.between(closest, 0.28, 1, "metres to the nearest other")
	var end := node.global_position
	crowd.demote(id)
	expect.near(where(crowd, id), end, 0.05, "the person, handed back")
	expect.equal(
		[crowd.get_agent(id).state, crowd.get_agent(id).age], [&"wandering", who.age], "after"
	)


func test_a_stand_in_may_be_freed_and_a_scene_must_be_3d() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({promotion_scene = scene_of(StandIn.new())})
	var id := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	var node := crowd.promote(id)
	crowd.take_over(id, node)
	node.free()
	crowd.advance(0.1)
	expect.equal(
		[crowd.get_promoted_node(id) == null, crowd.get_agent(id).state],
		[true, &"wandering"],
		"after"
	)
	crowd.promotion_scene = scene_of(Node2D.new())
	expect.equal(crowd.promote(id), null, "a stand-in")
	expect.error(["promotion_scene", "Node3D"])
