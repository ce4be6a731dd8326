@tool
class_name Boat
extends Piece
## A small boat whose waterline is at its origin and whose bow is towards +x.

const GUNWALE: PackedVector3Array = [
	Vector3(3.0, 0.85, 0.0),
	Vector3(1.7, 0.6, -0.85),
	Vector3(-0.4, 0.6, -1.1),
	Vector3(-2.6, 0.6, -0.8),
	Vector3(-2.6, 0.6, 0.8),
	Vector3(-0.4, 0.6, 1.1),
	Vector3(1.7, 0.6, 0.85)
]

@export var color: Color = Color("5f8f96"):
	set(value):
		color = value
		_queue_rebuild()
@export var sail: bool = false:
	set(value):
		sail = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	var floorboards: PackedVector3Array = _ring(0.8, 0.3)
	builder.skin([_ring(0.75, -0.3), GUNWALE], color)
	builder.skin([GUNWALE, _ring(0.86, 1.0), floorboards], Palette.WHITE)
	builder.face(floorboards, Palette.WOOD)
	for x: float in [-1.4, 0.6]:
		builder.box(Vector3(x, 0.48, 0.0), Vector3(0.35, 0.06, 1.7), Palette.WOOD.lightened(0.2))
	if sail:
		var top: Vector3 = Vector3(0.6, 6.2, 0.0)
		builder.beam(Vector3(0.6, 0.2, 0.0), top, 0.1, Palette.WOOD)
		builder.sheet([Vector3(0.5, 1.2, 0.0), top, Vector3(-2.5, 1.3, 0.6)], Palette.WHITE)
		builder.sheet([Vector3(0.8, 1.2, 0.4), GUNWALE[0], top], Palette.WHITE)


func _ring(breadth: float, height: float) -> PackedVector3Array:
	return Transform3D(Basis.from_scale(Vector3(breadth, height, breadth))) * GUNWALE
