extends Camera3D
## Follows a node from behind. A right drag swings it round.

const AIM: Vector3 = Vector3(0.0, 1.7, 0.0)
const RADIANS_PER_PIXEL: float = 0.004

@export var target: Node3D
@export var distance: float = 5.0
@export var pitch: float = -0.28

@onready var _angles: Vector3 = Vector3(pitch, 0.0, 0.0)
@onready var _pivot: Vector3 = target.global_position + AIM


func _process(delta: float) -> void:
	_pivot = _pivot.lerp(target.global_position + AIM, 1.0 - exp(-12.0 * delta))
	rotation = _angles
	position = _pivot + basis.z * distance


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion != null and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		_angles.y -= motion.relative.x * RADIANS_PER_PIXEL
		_angles.x = clampf(_angles.x - motion.relative.y * RADIANS_PER_PIXEL, -1.2, 0.1)
