extends Node3D
## Two players in one town. The CrowdSynchronizer under the crowd is all that the crowd needs: this
## script only connects the peers, and gives each guest a person.
##
## After [code]--[/code], [code]--host=ADDRESS[/code] listens on that address, or on all with
## [code]*[/code], and [code]--join=ADDRESS[/code] joins.

const PORT: int = 24565
const HERE: String = "127.0.0.1"
const SHIRTS: Array[Color] = [Color.ORANGE_RED, Color.DEEP_SKY_BLUE, Color.YELLOW, Color.MAGENTA]

## On the host, the node and the person of each guest.
var _guests: Dictionary[int, Node3D] = {}
var _people: Dictionary[int, PackedInt64Array] = {}
var _alarm: int = -1

@onready var _crowd: CrowdManager = $Life/CrowdManager
@onready var _player: Node3D = $Life/Player
@onready var _caption: Caption = $Overlay/Caption


func _ready() -> void:
	multiplayer.peer_disconnected.connect(_see_off)
	multiplayer.connection_failed.connect(_be_alone.bind("Nobody answered"))
	multiplayer.server_disconnected.connect(_be_alone.bind("The host has left"))
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--host="):
			_host(argument.get_slice("=", 1))
		elif argument.begins_with("--join="):
			_join(argument.get_slice("=", 1))


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _physics_process(_delta: float) -> void:
	if _crowd.replica and _crowd.is_started() and 1 in multiplayer.get_peers():
		_move.rpc_id(1, _player.position, _player.rotation.y)


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if not key.pressed or key.echo:
		return
	if key.physical_keycode == KEY_F and (multiplayer.is_server() or 1 in multiplayer.get_peers()):
		_toggle_alarm.rpc_id(1)
	elif key.physical_keycode == KEY_H and not _crowd.replica:
		if multiplayer.multiplayer_peer is ENetMultiplayerPeer or _host(HERE):
			var project: String = ProjectSettings.globalize_path("res://")
			OS.create_instance(["--path", project, scene_file_path, "--", "--join=" + HERE])


func _host(address: String) -> bool:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(address)
	if peer.create_server(PORT) != OK:
		_caption.say("Cannot host", "Port %d is in use." % PORT)
		return false
	multiplayer.multiplayer_peer = peer
	_caption.say("Host", "This window simulates the town. H lets one more player in.")
	return true


func _join(address: String) -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	if peer.create_client(address, PORT) == OK:
		multiplayer.multiplayer_peer = peer
		_player.position.x += 1.5
		_caption.say("Guest", "This window shows the host's people, within 60 m.")


func _be_alone(why: String) -> void:
	multiplayer.set_deferred(&"multiplayer_peer", OfflineMultiplayerPeer.new())
	_caption.say(why, "The town is this window's own again.")


@rpc("any_peer", "unreliable_ordered")
func _move(to: Vector3, yaw: float) -> void:
	var peer: int = multiplayer.get_remote_sender_id()
	if multiplayer.is_server() and _crowd.is_started() and to.length() < 500.0 and is_finite(yaw):
		if not _guests.has(peer):
			_welcome(peer, to)
		_guests[peer].position = to
		_guests[peer].rotation.y = yaw


## A guest cannot give the crowd orders. The game passes on those that it allows.
@rpc("any_peer", "call_local", "reliable")
func _toggle_alarm() -> void:
	var raiser: Node3D = _guests.get(multiplayer.get_remote_sender_id(), _player)
	if multiplayer.is_server():
		_crowd.clear_alarm(_alarm)
		_alarm = _crowd.raise_alarm(raiser.global_position, 8.0) if _alarm < 0 else -1


## The node is in the players' group and is the guest's, so the guest is told of those round it.
func _welcome(peer: int, at: Vector3) -> void:
	var guest: Node3D = Node3D.new()
	guest.position = at
	guest.add_to_group(&"gentio_player")
	guest.set_multiplayer_authority(peer)
	$Life.add_child(guest)
	_people[peer] = _crowd.spawn(&"YoungMale", [at], {height = 1.8})
	_crowd.take_over(_people[peer][0], guest)
	_crowd.set_tint(_people[peer], SHIRTS[_guests.size() % SHIRTS.size()])
	_guests[peer] = guest


func _see_off(peer: int) -> void:
	if _guests.has(peer):
		_crowd.despawn(_people[peer])
		_guests[peer].queue_free()
		_guests.erase(peer)
