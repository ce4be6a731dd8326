extends CharacterBody3D
## Walks by the keys, as the camera faces. The crowd draws it: it takes over a person of its own.

const WALK: float = 1.6
const RUN: float = 4.0
## Newton seconds with which a runner shoves someone.
const SHOVE: float = 120.0
const KERB: float = 0.2

@export var crowd: CrowdManager


func _ready() -> void:
	await crowd.started
	if crowd.replica:
		return
	crowd.take_over(crowd.spawn(&"YoungFemale", [global_position], {height = 1.72})[0], self)


func _physics_process(delta: float) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var keys: Vector3 = Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S))
	var way: Vector3 = keys.normalized().rotated(Vector3.UP, camera.global_rotation.y)
	var runs: bool = Input.is_physical_key_pressed(KEY_SHIFT)
	if way != Vector3.ZERO:
		rotation.y = rotate_toward(rotation.y, atan2(way.x, way.z), 10.0 * delta)
	velocity = way * (RUN if runs else WALK)
	# Up, along and down again takes a kerb in its stride.
	position.y += KERB
	move_and_slide()
	move_and_collide(Vector3.DOWN * (KERB + 4.0 * delta))
	if runs and not crowd.replica and get_slide_collision_count() > 0:
		var id: int = crowd.get_agent_from_node(get_last_slide_collision().get_collider())
		crowd.apply_impulse([id], way * SHOVE)


func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)
