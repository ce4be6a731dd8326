extends SceneTree
## A client in a process of its own, for `cases/synchronizer.gd`. Its argument is the port. It tells
## the server what it shows, and ends when that goes.

const Build := preload("res://support/build.gd")


func _initialize() -> void:
	var peer := ENetMultiplayerPeer.new()
	var multiplayer: SceneMultiplayer = get_multiplayer()
	Engine.max_fps = 60
	peer.create_client("127.0.0.1", OS.get_cmdline_user_args()[0].to_int())
	multiplayer.multiplayer_peer = peer
	multiplayer.connection_failed.connect(quit)
	multiplayer.server_disconnected.connect(quit)
	var town := Build.made(Node3D.new(), {name = "Level"})
	var crowd := Build.made(CrowdManager.new(), {name = "Crowd"})
	crowd.add_child(Build.made(CrowdSynchronizer.new(), {name = "Sync"}))
	town.add_child(Build.plaza(40))
	town.add_child(crowd)
	root.add_child(town)
	while true:
		await create_timer(0.1).timeout
		if 1 in multiplayer.get_peers():
			var ids: PackedInt64Array = crowd.get_agent_ids()
			multiplayer.send_bytes(
				var_to_bytes([OS.get_process_id(), ids, crowd.get_positions(ids)]), 1
			)
