@tool
class_name Car
extends Piece
## A small car that heads towards +z.

const WHEEL: PackedVector2Array = [
	Vector2(0.0, -0.9), Vector2(0.33, -0.88), Vector2(0.33, 0.88), Vector2(0.0, 0.9)
]
const HUB: PackedVector2Array = [
	Vector2(0.0, -0.93), Vector2(0.17, -0.9), Vector2(0.17, 0.9), Vector2(0.0, 0.93)
]

@export var color: Color = Color("cc4d40"):
	set(value):
		color = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(1.7, 1.5, 4.0))
	builder.skin(
		[_ring(0.25, 0.8, -1.9, 1.9), _ring(0.45, 0.86, -2.0, 2.0), _ring(0.88, 0.82, -1.95, 1.85)],
		color
	)
	builder.face(_ring(0.88, 0.82, -1.95, 1.85), color)
	builder.skin([_ring(0.88, 0.78, -1.6, 0.95), _ring(1.4, 0.66, -1.2, 0.35)], Palette.GLASS)
	builder.box(Vector3(0.0, 1.42, -0.42), Vector3(1.36, 0.06, 1.62), color)
	for x: float in [-0.6, 0.6]:
		builder.box(Vector3(x, 0.68, 1.92), Vector3(0.32, 0.16, 0.08), Palette.LIGHT)
		builder.box(Vector3(x, 0.7, -1.97), Vector3(0.3, 0.12, 0.06), Color.DARK_RED)
		builder.beam(Vector3(x * 1.3, 0.88, -0.4), Vector3(x * 1.1, 1.4, -0.45), 0.09, color)
	for z: float in [-1.25, 1.25]:
		builder.transform = Transform3D(Basis(Vector3.BACK, PI / 2.0), Vector3(0.0, 0.33, z))
		builder.lathe(Vector3.ZERO, WHEEL, 14, Palette.IRON.darkened(0.4))
		builder.lathe(Vector3.ZERO, HUB, 8, Palette.STONE)


func _ring(height: float, half_width: float, back: float, front: float) -> PackedVector3Array:
	return [
		Vector3(-half_width, height, front),
		Vector3(half_width, height, front),
		Vector3(half_width, height, back),
		Vector3(-half_width, height, back),
	]
