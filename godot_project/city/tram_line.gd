extends Node3D
## Drives to and fro along x. Its group, [code]gentio_carrier[/code], is all that its riders need.

## Seconds at each end, and between them.
const STOP: float = 16.0
const RIDE: float = 10.0
const ENDS: Vector2 = Vector2(-36.0, 50.0)

@export var crowd: CrowdManager

var _seconds: float = 0.0

@onready var _fender: NavigationObstacle3D = $Fender


func _process(delta: float) -> void:
	_seconds += delta if crowd.playing and crowd.is_started() else 0.0
	var leg: float = STOP + RIDE
	var share: float = smoothstep(STOP, leg, fmod(_seconds, leg))
	var is_outbound: bool = fmod(_seconds, 2.0 * leg) < leg
	position.x = lerpf(ENDS.x, ENDS.y, share if is_outbound else 1.0 - share)
	_fender.avoidance_enabled = share > 0.0
