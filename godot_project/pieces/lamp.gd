@tool
class_name Lamp
extends Piece
## A cast-iron street lamp.

const POST: PackedVector2Array = [
	Vector2(0.17, 0.0),
	Vector2(0.14, 0.7),
	Vector2(0.07, 0.9),
	Vector2(0.05, 3.4),
	Vector2(0.18, 3.5)
]
const LANTERN: PackedVector2Array = [Vector2(0.17, 3.5), Vector2(0.3, 4.05)]
const CAP: PackedVector2Array = [Vector2(0.0, 4.05), Vector2(0.38, 4.05), Vector2(0.0, 4.4)]


func _build(builder: MeshBuilder) -> void:
	_add_post(0.17, 3.5)
	builder.lathe(Vector3.ZERO, POST, 6, Palette.IRON)
	builder.lathe(Vector3.ZERO, LANTERN, 6, Palette.LIGHT)
	builder.lathe(Vector3.ZERO, CAP, 6, Palette.IRON)
