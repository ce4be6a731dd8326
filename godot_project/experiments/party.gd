class_name Party
extends Node3D
## People who start in a box round this node, walk along its +x and cross a finish line.
##
## The line runs across their way through the child named FinishLine.

## How far a person may start from the middle of their square of the box, as a share of its side.
const JITTER: float = 0.22

## A role's name or tag.
@export var role: StringName
@export_range(1, 1000) var count: int = 200
## The box's length along the way, and its width.
@export var size: Vector2 = Vector2(14.0, 15.0)
## Each person is sent this far ahead of where they start.
@export_range(0.0, 100.0, 0.1, "suffix:m") var distance: float = 43.0

@onready var _finish_line: Node3D = $FinishLine


## Spawns the party, sends it on its way and returns its ids.
func set_out(crowd: CrowdManager, random: RandomNumberGenerator) -> PackedInt64Array:
	var columns: int = ceili(sqrt(count * size.y / size.x))
	var square: Vector2 = size / Vector2(ceilf(float(count) / columns), columns)
	var starts: PackedVector3Array = []
	for i: int in count:
		var cell: Vector2 = Vector2(floorf(float(i) / columns) + 0.5, i % columns + 0.5)
		cell += Vector2(random.randf_range(-JITTER, JITTER), random.randf_range(-JITTER, JITTER))
		var spot: Vector2 = size / 2.0 - cell * square
		starts.append(to_global(Vector3(spot.x, 0.0, spot.y)))
	var ids: PackedInt64Array = crowd.spawn(role, starts)
	if not ids.is_empty():
		crowd.send_each(ids, Transform3D(Basis.IDENTITY, global_basis.x * distance) * starts)
	return ids


## Those who have finished are above this plane.
func get_finish() -> Plane:
	return Plane(global_basis.x, _finish_line.global_position)
