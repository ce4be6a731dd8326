extends "res://support/network_case.gd"
## A crowd that shows what a server's updates tell it, carried by hand.

const Fuzz := preload("res://support/fuzz.gd")
const PROP := preload("res://samples/prop.tres")

var server: CrowdManager
var client: CrowdManager


func test_queries_picking_bodies_and_promotion_work_on_it() -> void:
	await connect_worlds(0)
	client.promotion_scene = scene_of(Marker3D.new())
	var came := record(client.agent_spawned)
	var went := record(client.agent_removed)
	var ids := server.spawn(&"AdultMale", [Vector3(2, 0, 0), Vector3(9, 0, 0)])
	server.hold(ids)
	server.face(ids, Vector3.ZERO)
	relay(2.0)
	expect.equal(client.get_agents_in_radius(Vector3.ZERO, 5, &"adult"), ids.slice(0, 1), "near")
	expect.equal(client.get_agent_on_ray(Vector3(20, 1, 0), Vector3.UP), ids[1], "picked")
	expect.equal(client.get_witnesses(Vector3.ZERO, 20), ids, "witnesses")
	expect.equal(client.get_states(ids), server.get_states(ids), "states")
	expect.near(client.get_promoted_node(ids[0]).position, Vector3(2, 0, 0), 0.1, "the stand-in")
	var body: Node = client.find_children("", "AnimatableBody3D", true, false)[0]
	expect.equal(client.get_agent_from_node(body), ids[0], "whose body it is")
	server.despawn(ids)
	relay(0.1)
	expect.equal([came, went], [Array(ids), Array(ids)], "signals")
	expect.equal(client.get_promoted_ids().size(), 0, "stand-ins, after")


func test_looks_clips_props_tints_and_deaths_show() -> void:
	await connect_worlds(0)
	var ids := server.spawn(&"adult", lattice(Rect2(-3, 10, 6, 2), 4), {look_seed = 5})
	for crowd: CrowdManager in [server, client]:
		crowd.shared_props = [BoxMesh.new()]
	server.hold(ids)
	server.set_tint([ids[0]], Color.RED)
	server.play_clip([ids[1]], &"dance")
	server.kill([ids[2]])
	server.set_prop([ids[3]], server.shared_props[0])
	server.set_prop([ids[0]], PROP)
	server.watch([ids[3]], server.get_node("../Camera"))
	relay(3.0)
	for id in ids:
		for key: String in ["top", "hair", "clip", "tint", "look_seed"]:
			expect.equal(client.get_agent_looks(id)[key], server.get_agent_looks(id)[key], key)
		var heads := [client, server].map(func(it): return it.get_bone_transform(id, &"Head"))
		expect.near(heads[0] * Vector3.BACK, heads[1] * Vector3.BACK, 0.5, "where a head points")
	var drawn := [client, server].map(func(it): return Drawn.count(it, "*Prop*"))
	expect.that(drawn[0] >= 2 and drawn[0] == drawn[1], "props are drawn: %s" % [drawn])
	server.set_prop([ids[1]], SphereMesh.new())
	relay(0.3)
	expect.warning(["no file", "shared_props"])


func test_a_clients_own_tint_lasts_and_its_orders_are_refused() -> void:
	await connect_worlds(5)
	client.set_tint([1], Color.GREEN)
	server.play_clip([1], &"wave")
	relay(0.5)
	expect.equal(client.get_agent_looks(1).tint, Color.GREEN, "the tint")
	for call: Callable in [
		client.kill.bind([1]),
		client.despawn.bind([1]),
		client.hold.bind([1]),
		client.spawn.bind(&"adult", [Vector3.ZERO]),
		client.raise_alarm.bind(Vector3.ZERO, 9),
		client.take_over.bind(1, level),
		client.save_state,
		client.load_state.bind(server.save_state()),
		client.make_update.bind(3, Vector3.ZERO, 9),
	]:
		call.call()
		expect.error([call.get_method(), "replica", "server"])
	server.apply_update(server.make_update(3, Vector3.ZERO, 9))
	expect.error(["apply_update", "no replica"])
	expect.equal(client.get_agent_ids(), server.get_agent_ids(), "people")


func test_only_the_values_that_are_named_are_sent_and_never_an_object() -> void:
	await connect_worlds(3)
	var bag := {&"keys": [1, 2.5, "gold", null], 7: Vector3.ONE, "hue": Color.RED}
	server.set_agent_data(1, &"bag", bag)
	server.set_agent_data(1, &"secret", "the butler")
	server.shared_data = ["bag"]
	var bytes := server.make_update(3, Vector3.ZERO, 99).hex_encode()
	var holds := func(word: String) -> bool: return word.to_ascii_buffer().hex_encode() in bytes
	expect.equal(["gold", "butler"].map(holds), [true, false], "in the bytes")
	relay(0.1)
	expect.equal(
		[client.get_agent_data(1, &"bag"), client.get_agent_data(1, &"secret")],
		[bag, null],
		"values"
	)
	server.set_agent_data(1, &"bag", null)
	server.set_agent_data(2, &"bag", [Resource.new()])
	server.set_agent_data(3, &"bag", "x".repeat(600))
	relay(0.3)
	expect.warning(["bag", "is not sent"])
	expect.equal([1, 2, 3].map(client.get_agent_data.bind(&"bag")), [null, null, null], "after")


func test_a_damaged_update_changes_nothing_and_a_forged_one_breaks_nothing() -> void:
	await connect_worlds(8)
	server.shared_data = ["name"]
	server.set_agent_data(1, &"name", {first = ["Ada"]})
	server.set_prop([2], PROP)
	server.watch([2], server)
	server.play_clip([3], &"dance")
	var sound := server.make_update(3, Vector3.ZERO, 99)
	var before := client.get_state_hash()
	for bytes: PackedByteArray in [
		PackedByteArray(), sound.slice(0, -1), Fuzz.damaged(sound, 1, 7)
	]:
		expect.equal(client.apply_update(bytes), -1, "the number")
	expect.warning(["damaged"])
	expect.equal(client.get_state_hash(), before, "the hash")
	var taken := 0
	for attempt in Fuzz.rounds(600):
		server.forget_peer(3)
		var forged := Fuzz.damaged(server.make_update(3, Vector3.ZERO, 99), attempt, 7)
		taken += int(client.apply_update(Fuzz.sealed(forged, "GU")) > 0)
		client.advance(TICK)
		client.get_agent_data(1, &"name")
		Array(client.get_agent_ids()).map(client.get_agent_looks)
	expect.between(taken, 100, INF, "updates that pass the reader")
	expect.no_panic()


func test_it_follows_through_a_restart_of_either_end_and_is_itself_again() -> void:
	await connect_worlds(300)
	for crowd: CrowdManager in [client, server]:
		crowd.restart()
		await start_of(crowd)
		relay(2.0)
		expect.between(share_shown(server, client), 0.95, 1, "the share that is shown")
		expect.equal(client.get_agent_ids(), server.get_agent_ids(), "people")
	client.population = 12
	client.replica = false
	client.advance(1.0)
	expect.equal(client.get_agent_count(), 12, "its own people")


func test_it_keeps_the_servers_clock_and_staffs_no_post() -> void:
	await connect_worlds(0)
	client.get_parent().add_child(CrowdPost.new())
	client.get_parent().add_child(CrowdSource.new())
	server.day_length = 240
	server.time_of_day = 19
	relay(5.0)
	expect.between(client.time_of_day - server.time_of_day, -0.06, 0.06, "hours apart")
	expect.equal(client.get_agent_count(), 0, "people")


func connect_worlds(people: int) -> void:
	server = await started_world({population = people})
	client = await started_world({population = people, replica = true})
	expect.equal(client.get_agent_count(), 0, "people before any update")
	relay(0.1)


func relay(seconds: float) -> void:
	for turn in roundi(seconds * 10):
		server.acknowledge_update(2, client.apply_update(server.make_update(2, Vector3.ZERO, 99)))
		server.advance(0.1)
		client.advance(0.1)
