extends "res://support/network_case.gd"
## Servers and clients over ENet, on the loopback address.

const HERE := "127.0.0.1"
## Only a wait that never ends takes this long.
const LIMIT_MS := 90_000

var port: int
var processes: Array[int] = []


func tear_down() -> void:
	processes.filter(OS.is_process_running).map(OS.kill)
	processes.clear()
	for world: Node in level.get_children():
		world.multiplayer.multiplayer_peer = null
		set_multiplayer(null, world.get_path())
	super()


func test_a_server_and_two_clients_of_which_one_is_late_and_one_is_killed_and_comes_back() -> void:
	var server := await add_server(300)
	var views := {}
	var listen := func(_peer: int, bytes: PackedByteArray) -> void:
		if bytes.slice(0, 3).get_string_from_ascii() != "GNT":
			var view: Array = bytes_to_var(bytes)
			views[view[0]] = view.slice(1)
	server.multiplayer.peer_packet.connect(listen)
	var all_agree := func() -> bool:
		return processes.all(func(it): return views.has(it) and agrees(server, views[it]))
	for event: String in [
		"the first joins", "the second joins", "the first is killed and comes back"
	]:
		if "killed" in event:
			OS.kill(processes.pop_front())
			server.despawn(range(1, 50))
		var project := ProjectSettings.globalize_path("res://")
		var arguments := ["--headless", "--path", project, "-s", "res://support/client.gd"]
		processes.append(OS.create_process(OS.get_executable_path(), arguments + ["--", port]))
		server.release(server.get_agent_ids())
		await until(
			func(): return views.has(processes[-1]) and views[processes[-1]][0].size() > 0, event
		)
		server.advance(2.0)
		# What a client reports is of a moment ago, by however much the machine is held up.
		server.hold(server.get_agent_ids())
		await until(all_agree, "all agree once " + event)
	await until(
		func(): return sync_of(server).get_clients().size() == 2, "the killed one is forgotten"
	)


func test_a_large_crowd_is_followed_from_its_own_thread_within_the_budget() -> void:
	var server := await add_server(4000)
	var client := await add_client()
	var sizes := []
	client.multiplayer.peer_packet.connect(func(_peer, bytes): sizes.append(bytes.size()))
	sync_of(server).radius = 20
	client.get_node("../Camera").position.z = 0
	await until(func(): return share_shown(server, client, 15) > 0.95, "it follows")
	expect.between(client.get_agent_count(), 300, 2000, "people on the client")
	sync_of(server).bytes_per_second = 2000
	await real_frames(30)
	sizes.clear()
	await real_frames(180)
	expect.between(mean(sizes) * sizes.size() / 3.0, 1000, 2300, "bytes a second")


func test_clients_follow_a_change_of_level_whichever_end_is_first() -> void:
	var crowds := [await add_server(100), await add_client()]
	for order: Array in [[0, 1], [1, 0]]:
		await until(func(): return share_shown(crowds[0], crowds[1], 40) > 0.95, "it follows")
		for end: int in order:
			var world: Node = crowds[end].get_viewport()
			crowds[end].get_parent().free()
			await real_frames(20)
			crowds[end] = await synchronized(
				add_town(world, {population = 60 + order[0], playing = true})
			)
			await real_frames(20)
		await until(
			func(): return crowds[1].get_agent_count() == 60 + order[0], "it has the new crowd"
		)
	# A busy machine may take any number of frames over a start.
	var others := expect.take_messages().filter(func(it): return "has sent no update" not in it)
	expect.equal(others, [], "messages")


func test_a_client_that_leaves_has_its_own_crowd_and_may_come_back() -> void:
	var server := await add_server(100)
	var client := await add_client()
	await until(func(): return client.get_agent_count() == 100, "it follows")
	client.multiplayer.multiplayer_peer.close()
	await until(func(): return client.get_agent_count() == 0, "the server's people go")
	client.multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	await until(
		func(): return not client.replica and client.get_agent_count() == 7, "it has its own"
	)
	await until(func(): return sync_of(server).get_clients().is_empty(), "the server forgets it")
	dial(client.multiplayer)
	await until(func(): return client.get_agent_ids() == server.get_agent_ids(), "it is back")


func test_the_focus_is_the_servers_choice_then_the_peers_node_then_its_camera() -> void:
	var server := await add_server(0)
	var client := await add_client()
	var points := [Vector3(0, 0, 18), Vector3(-30, 0, 0), Vector3(30, 0, 0)]
	var ids := server.spawn(&"adult", points)
	var peer := client.multiplayer.get_unique_id()
	server.hold(ids)
	sync_of(server).radius = 10
	await until(func(): return client.get_agent_ids() == ids.slice(0, 1), "round the camera")
	server.get_node("../Player").position = points[1]
	server.get_node("../Player").set_multiplayer_authority(peer)
	await until(func(): return client.get_agent_ids() == ids.slice(1, 2), "round its node")
	server.get_node("../Bar").position = points[2]
	sync_of(server).set_peer_focus(peer, server.get_node("../Bar"))
	await until(func(): return client.get_agent_ids() == ids.slice(2), "round the chosen node")


func test_only_the_authoritys_updates_are_applied() -> void:
	var server := await add_server(5)
	var client := await add_client()
	var rogue := await add_client()
	var heard := record(client.multiplayer.peer_packet)
	await until(func(): return heard.size() > 3 and client.get_agent_count() == 5, "it follows")
	var address: PackedByteArray = heard[0][1].slice(0, 7)
	var came := [client, server].map(func(it): return record(it.agent_spawned))
	await real_frames(5)
	came[0].clear()
	var other := await started_world({population = 40})
	for peer: int in [1, client.multiplayer.get_unique_id()]:
		rogue.multiplayer.send_bytes(address + other.make_update(peer, Vector3.ZERO, 99), peer)
	await until(func(): return heard.any(func(it): return it[0] != 1), "the forgery arrives")
	await real_frames(10)
	expect.equal(came, [[], []], "newcomers")
	other.get_viewport().free()


func test_one_with_no_crowd_or_no_server_says_so() -> void:
	var stray: Node = add(CrowdSynchronizer.new())
	expect.warning(["no crowd", "child of a CrowdManager"])
	stray.free()
	var server := await add_server(5)
	sync_of(server).name = "Elsewhere"
	var client := await add_client()
	await until(func(): return 1 in client.multiplayer.get_peers(), "it connects")
	await frames(660)
	expect.warning(["has sent no update", "same path"])


func add_server(people: int) -> CrowdManager:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(HERE)
	expect.equal(peer.create_server(0), OK, "listening")
	port = peer.host.get_local_port()
	var crowd := add_peer(people)
	crowd.multiplayer.multiplayer_peer = peer
	return await synchronized(crowd)


func add_client() -> CrowdManager:
	var crowd := add_peer(7)
	dial(crowd.multiplayer)
	return await synchronized(crowd)


func add_peer(people: int) -> CrowdManager:
	var world: SubViewport = add(SubViewport.new(), {own_world_3d = true})
	set_multiplayer(SceneMultiplayer.new(), world.get_path())
	return add_town(world, {population = people, playing = true})


func dial(multiplayer: MultiplayerAPI) -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.create_client(HERE, port)
	multiplayer.multiplayer_peer = peer


func synchronized(crowd: CrowdManager) -> CrowdManager:
	crowd.add_child(Build.made(CrowdSynchronizer.new(), {name = "Sync", radius = 99}))
	await start_of(crowd)
	return crowd


func sync_of(crowd: CrowdManager) -> CrowdSynchronizer:
	return crowd.get_node("Sync")


## `view` has a client's ids and positions.
func agrees(server: CrowdManager, view: Array) -> bool:
	var own := server.get_positions(view[0])
	var is_near := func(at: int) -> bool: return own[at].distance_to(view[1][at]) < 0.5
	return view[0] == server.get_agent_ids() and range(own.size()).all(is_near)


func until(holds: Callable, what: String) -> void:
	var deadline := Time.get_ticks_msec() + LIMIT_MS
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await real_frames(1)
	expect.that(Time.get_ticks_msec() < deadline, what)


## Other processes, and ENet's own timers, go by the clock.
func real_frames(count: int) -> void:
	for frame in count:
		OS.delay_msec(16 if processes else 2)
		await process_frame
