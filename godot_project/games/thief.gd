extends Node3D
## Take the purse by the stage and get back to the corner, unseen by the guards. They are a crowd of
## their own. People hide the player from them, unless they are jostled and make a fuss.

const SIGHT: float = 11.0
const EYES: Vector3 = Vector3(0.0, 1.55, 0.0)
const CHEST: Vector3 = Vector3(0.0, 1.2, 0.0)
## Seconds in a guard's sight after which they give chase, and that it takes them to lose interest.
const SUSPECTING: float = 1.5
const FORGETTING: float = 5.0

var has_purse: bool = false
var ending: String = ""
var _suspicion: float = 0.0
var _chasers := PackedInt64Array()

@onready var _people: CrowdManager = $Market/CrowdManager
@onready var _guards: CrowdManager = $Guards
@onready var _player: Node3D = $Player
@onready var _goal: Node3D = $Goal
@onready var _way_out: Vector3 = _player.position


func _ready() -> void:
	$Market/Overlay.queue_free()
	($Market/Source as CrowdSource).roles = {young = 1.0, adult = 1.0}
	_people.agent_bumped.connect(_on_bump)
	_guards.agents_in_reach.connect(_on_reach)


func _process(delta: float) -> void:
	if not ending.is_empty() or not _guards.is_started():
		return
	var watchers: Array = Array(_guards.get_witnesses(_player.position + CHEST, SIGHT))
	watchers = watchers.filter(_has_clear_view)
	_suspicion += delta / SUSPECTING if watchers else -delta / FORGETTING
	_suspicion = clampf(_suspicion, 0.0, 1.0)
	if _suspicion == 1.0:
		_chasers.append_array(watchers.filter(func(id: int) -> bool: return id not in _chasers))
		_guards.set_pace(_chasers, 2.4)
		_guards.chase(_chasers, _player, 0.9)
	elif _suspicion == 0.0 and _chasers:
		_guards.set_pace(_chasers, 1.0)
		_guards.release(_chasers)
		_chasers.clear()
	var task: String = "Get back to the corner" if has_purse else "Take the purse by the stage"
	_say("Run!" if _chasers else "Thief", "%s · suspicion %d%%" % [task, 100.0 * _suspicion])
	if _player.position.distance_to(_goal.position) < 1.3:
		if has_purse:
			_end("You got away")
		has_purse = true
		_goal.position = _way_out


func _unhandled_key_input(event: InputEvent) -> void:
	if (event as InputEventKey).physical_keycode == KEY_R:
		get_tree().reload_current_scene()


func _has_clear_view(guard: int) -> bool:
	var eyes: Vector3 = _guards.get_positions([guard])[0] + EYES
	var thief: PackedInt64Array = _people.get_nearest_agents(_player.position, 1)
	return _people.get_agent_on_ray(eyes, _player.position + CHEST, &"", thief) < 0


## The guards within earshot come to look, and go back to their posts in their own time.
func _on_bump(_id: int, _node: Node3D) -> void:
	_guards.clear_alarm(_guards.raise_alarm(_player.position, 9.0, 0.0))


func _on_reach(ids: PackedInt64Array, _targets: PackedInt64Array) -> void:
	_guards.play_once(ids, &"attack")
	_people.kill(_people.get_nearest_agents(_player.position, 1))
	_guards.hold(_chasers)
	_end("Caught")


func _end(how: String) -> void:
	ending = how
	_player.set_physics_process(false)
	_say(how, "R begins again")


func _say(title: String, words: String) -> void:
	($Overlay/Caption as Caption).say(title, words)
