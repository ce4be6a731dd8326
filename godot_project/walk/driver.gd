extends PathFollow3D
## Drives along its path. It brakes for people, and at red it pulls up clear of the zebras.

const SPEED: float = 7.0
const ACCELERATION: float = 9.0
## Metres along x from the middle of the town at which a car may wait.
const BAYS: PackedFloat32Array = [8.25, 34.75, 52.0]

@export var crowd: CrowdManager
@export var lights: TrafficLight

var _speed: float = 0.0


func _physics_process(delta: float) -> void:
	var ahead: Vector3 = global_position + global_basis.z * (3.0 + 0.4 * _speed)
	var must_stop: bool = not crowd.get_agents_in_radius(ahead, 1.2).is_empty()
	for other: Node3D in get_parent().get_children():
		must_stop = must_stop or other != self and other.global_position.distance_to(ahead) < 2.6
	for bay: float in BAYS:
		must_stop = must_stop or not lights.lets_cars_go and absf(absf(position.x) - bay) < 1.6
	_speed = move_toward(_speed, 0.0 if must_stop else SPEED, ACCELERATION * delta)
	progress += _speed * delta
