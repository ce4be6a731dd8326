@tool
class_name CafeTable
extends Piece
## A round table with two stools, under a parasol.

const TOP: PackedVector2Array = [
	Vector2(0.0, 0.7), Vector2(0.45, 0.72), Vector2(0.45, 0.77), Vector2(0.0, 0.77)
]
const STOOL: PackedVector2Array = [Vector2(0.14, 0.0), Vector2(0.19, 0.45), Vector2(0.0, 0.45)]
const GORES: int = 8

@export var color: Color = Color("d9a441"):
	set(value):
		color = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(1.7, 1.0, 0.9))
	builder.lathe(Vector3.ZERO, TOP, 10, Palette.WHITE)
	for x: float in [-0.66, 0.66]:
		builder.lathe(Vector3.RIGHT * x, STOOL, 6, Palette.WOOD)
	var peak: Vector3 = Vector3.UP * 2.8
	builder.beam(Vector3.ZERO, peak, 0.06, Palette.IRON)
	for i: int in GORES:
		var from: Vector3 = Vector3(1.3, 2.3, 0.0).rotated(Vector3.UP, TAU * i / GORES)
		var to: Vector3 = from.rotated(Vector3.UP, TAU / GORES)
		builder.sheet([from, to, peak], color if i % 2 == 0 else Palette.WHITE)
