extends Node3D
## Ten thousand come for the player from all sides, who has a blast to throw them back with.

const HORDE: int = 10_000
const ROT: Color = Color(0.3, 0.42, 0.2, 0.85)
## Metres that a blast reaches, and that it kills within; and the seconds that it takes to load.
const BLAST: float = 9.0
const DEADLY: float = 4.5
const LOADING: float = 2.5

var health: int = 100
var _kills: int = 0
var _seconds: float = 0.0
var _loaded_at: float = 0.0

@onready var _crowd: CrowdManager = $CrowdManager
@onready var _player: Node3D = $Player
@onready var _caption: Caption = $Overlay/Caption


func _ready() -> void:
	_crowd.agents_in_reach.connect(_on_reach)
	await _crowd.started
	var places := PackedVector3Array()
	for i: int in HORDE:
		# The golden angle spreads them evenly over a ring.
		var metres: float = sqrt(lerpf(22.0 ** 2, 95.0 ** 2, float(i) / HORDE))
		places.append(Vector3.RIGHT.rotated(Vector3.UP, i * 2.39996) * metres)
	var ids: PackedInt64Array = _crowd.spawn(&"adult", places)
	_crowd.set_tint(ids, ROT)
	_crowd.set_pace(ids, 0.7)
	_crowd.chase(ids, _player, 1.1)


func _process(delta: float) -> void:
	_seconds += delta if health > 0 and _crowd.is_started() else 0.0
	var blast: String = "ready" if _seconds >= _loaded_at else "loading"
	var score: String = "%d s · %d down" % [_seconds, _kills]
	if health > 0:
		_caption.say("Horde", "%s · health %d · blast %s" % [score, health, blast])
	else:
		_caption.say("They got you", score + " · R begins again")


func _unhandled_key_input(event: InputEvent) -> void:
	var key: Key = (event as InputEventKey).physical_keycode if event.is_pressed() else KEY_NONE
	if key == KEY_R:
		get_tree().reload_current_scene()
	elif key == KEY_SPACE and health > 0 and _seconds >= _loaded_at:
		_loaded_at = _seconds + LOADING
		var near: PackedInt64Array = _crowd.get_agents_in_radius(_player.position, DEADLY, &"adult")
		_crowd.explode(_player.position, BLAST, 750.0)
		_crowd.kill(near)
		_kills += near.size()
		add_child(Blast.new(_player.position, BLAST))


func _on_reach(ids: PackedInt64Array, _targets: PackedInt64Array) -> void:
	var hero: PackedInt64Array = _crowd.get_nearest_agents(_player.position, 1, &"young")
	_crowd.play_once(ids, &"attack")
	_crowd.play_once(hero, &"hit")
	health -= 3 * ids.size()
	if health <= 0:
		_crowd.kill(hero)
		_player.set_physics_process(false)
