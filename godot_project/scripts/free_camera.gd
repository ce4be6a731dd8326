extends Camera3D
## A flying camera: WASD and QE move, a right drag looks, the wheel zooms and Shift hurries.

const LOOK_RADIANS_PER_PIXEL: float = 0.0025
const MAX_PITCH: float = 1.5
const HURRY: float = 3.0
const WHEEL_SECONDS: float = 0.2
const RESPONSE: float = 10.0

## Where the camera may go.
@export var bounds: AABB = AABB(Vector3(-130.0, 1.2, -100.0), Vector3(260.0, 150.0, 270.0))

var _velocity: Vector3 = Vector3.ZERO


func _process(delta: float) -> void:
	var wish: Vector3 = basis.x * _axis(KEY_A, KEY_D) + basis.z * _axis(KEY_W, KEY_S)
	wish += Vector3.UP * _axis(KEY_Q, KEY_E)
	_velocity = _velocity.lerp(wish.limit_length() * _speed(), 1.0 - exp(-RESPONSE * delta))
	_move(_velocity * delta)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		_on_button(event as InputEventMouseButton)
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = (
			(event as InputEventMouseMotion).screen_relative * LOOK_RADIANS_PER_PIXEL
		)
		rotation = Vector3(
			clampf(rotation.x - turn.y, -MAX_PITCH, MAX_PITCH), rotation.y - turn.x, 0.0
		)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_OUT:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _on_button(event: InputEventMouseButton) -> void:
	if event.button_index == MOUSE_BUTTON_RIGHT:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if event.pressed else Input.MOUSE_MODE_VISIBLE
	elif event.pressed and event.button_index == MOUSE_BUTTON_WHEEL_UP:
		_move(-basis.z * _speed() * WHEEL_SECONDS)
	elif event.pressed and event.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		_move(basis.z * _speed() * WHEEL_SECONDS)


func _move(offset: Vector3) -> void:
	position = (position + offset).clamp(bounds.position, bounds.end)


## Metres a second: a jog in the street, and faster the higher the camera is.
func _speed() -> float:
	return (5.0 + 0.4 * position.y) * (HURRY if Input.is_physical_key_pressed(KEY_SHIFT) else 1.0)


func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)
