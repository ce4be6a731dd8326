class_name TrafficLight
extends Node3D
## Opens a crossing to people and to cars in turn. Its children show the people's light.

## Seconds of green for people, and for cars; and for the cars to stop.
const WALK: float = 20.0
const DRIVE: float = 12.0
const AMBER: float = 4.0

@export var crowd: CrowdManager
@export var crossing: NavigationRegion3D

var lets_cars_go: bool = false

var _seconds: float = 0.0


func _physics_process(delta: float) -> void:
	_seconds += delta
	if crowd.is_crossing_open(crossing):
		if _seconds > WALK:
			_let_people_go(false)
	elif _seconds > DRIVE + AMBER:
		_let_people_go(true)
	elif _seconds > DRIVE:
		lets_cars_go = false
	elif not lets_cars_go:
		# The cars' time begins when the last person is over. The player's is their own affair.
		_seconds = 0.0
		lets_cars_go = crowd.get_agents_on_crossing(crossing).size() <= 1


func _let_people_go(is_green: bool) -> void:
	_seconds = 0.0
	crowd.set_crossing_open(crossing, is_green)
	for light: CrossingSignal in get_children():
		light.is_green = is_green
