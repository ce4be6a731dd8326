extends CrowdBehavior
## A musician who draws a ring of listeners. Put it under a [CrowdManager].

const PLACES: int = 18
## Metres from the musician to the ring, and over which the music carries.
const RING: float = 2.6
const EARSHOT: float = 14.0
## Seconds between tunes, and the tunes that a listener stays for.
const TUNE: float = 5.0
const TUNES: int = 9

## Where the musician stands.
@export var pitch: Node3D

## From a place in the ring to its listener, and the tunes that they have heard.
var _listeners: Dictionary[int, int] = {}
var _heard: Dictionary[int, int] = {}

@onready var _crowd: CrowdManager = get_parent()


func _ready() -> void:
	await _crowd.started
	if _crowd.replica:
		return
	var musician: PackedInt64Array = _crowd.spawn(&"adult", [pitch.global_position])
	_crowd.hold(musician)
	_crowd.play_clip(musician, &"wave")
	var timer: Timer = Timer.new()
	add_child(timer)
	timer.timeout.connect(play_tune)
	timer.start(TUNE)


func play_tune() -> void:
	if _crowd.replica:
		return
	for place: int in _listeners.keys():
		_heard[place] += 1
		if _heard[place] > TUNES:
			_crowd.release([_listeners[place]])
			_listeners.erase(place)
	_crowd.broadcast(&"tune", pitch.global_position, EARSHOT)


func _on_message(
	crowd: CrowdManager, ids: PackedInt64Array, topic: StringName, at: Vector3
) -> void:
	for id: int in ids:
		var person: Dictionary = crowd.get_agent(id)
		var side: Vector3 = person.position - at
		var place: int = posmod(roundi(atan2(-side.z, side.x) / TAU * PLACES), PLACES)
		var is_drawn: bool = topic == &"tune" and person.curiosity > 0.45 and person.group < 0
		if is_drawn and person.state in [&"wandering", &"approaching"] and place not in _listeners:
			_listeners[place] = id
			_heard[place] = id % 4
			crowd.send(
				[id], at + Vector3(RING, 0, 0).rotated(Vector3.UP, TAU * place / PLACES), 0.2
			)


func _decide(crowd: CrowdManager, ids: PackedInt64Array) -> void:
	for id: int in ids:
		if crowd.get_agent(id).state == &"holding":
			crowd.face([id], pitch.global_position)
			crowd.play_clip([id], &"cheer", 2.0)
