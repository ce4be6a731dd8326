extends Node3D
## A walk through the town: a click tells who someone is, E talks, and F sets off an alarm.

const TOWNSPERSON: PackedScene = preload("res://walk/townsperson.tscn")

var _alarm: int = -1

@onready var _crowd: CrowdManager = $Life/CrowdManager
@onready var _player: Node3D = $Life/Player
@onready var _caption: Caption = $Overlay/Caption


func _ready() -> void:
	_crowd.promotion_scene = TOWNSPERSON
	_crowd.promotion_hides_agent = false
	_crowd.promotion_count = 1
	_crowd.promotion_distance = 2.0
	_crowd.promotion_margin = 0.8


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var click: InputEventMouseButton = event as InputEventMouseButton
	var key: InputEventKey = event as InputEventKey
	if click != null and click.button_index == MOUSE_BUTTON_LEFT:
		_introduce(click.position)
	elif key != null and key.physical_keycode == KEY_E:
		for id: int in _crowd.get_promoted_ids():
			(_crowd.get_promoted_node(id) as Townsperson).talk_to(_player.global_position)
	elif key != null and key.physical_keycode == KEY_F:
		_toggle_alarm()


func _introduce(pointer: Vector2) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var from: Vector3 = camera.project_ray_origin(pointer)
	var id: int = _crowd.get_agent_on_ray(from, from + camera.project_ray_normal(pointer) * 200.0)
	var person: Dictionary = _crowd.get_agent(id)
	if not person.is_empty():
		var body: String = "%d years · %.2f m · %d kg" % [person.age, person.height, person.weight]
		var place: String = " the " + person.zone.name.capitalize() if person.zone else ""
		_caption.say(
			person.role.capitalize(), "%s\n%s%s" % [body, person.state.capitalize(), place]
		)


func _toggle_alarm() -> void:
	_crowd.clear_alarm(_alarm)
	_alarm = _crowd.raise_alarm(_player.global_position, 8.0) if _alarm < 0 else -1
	_caption.say("Alarm!" if _alarm >= 0 else "All clear", "F sets it off, and clears it.")
