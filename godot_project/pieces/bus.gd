@tool
class_name Bus
extends Piece
## A parked bus that heads towards +x.

const BODY: Color = Color("e3ad45")
const WHEEL: PackedVector2Array = [
	Vector2(0.0, -1.25), Vector2(0.5, -1.25), Vector2(0.5, 1.25), Vector2(0.0, 1.25)
]
const HUB: PackedVector2Array = [
	Vector2(0.0, -1.3), Vector2(0.26, -1.26), Vector2(0.26, 1.26), Vector2(0.0, 1.3)
]


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(9.0, 3.0, 2.5))
	builder.box(Vector3.UP * 1.0, Vector3(9.0, 1.2, 2.4), BODY)
	builder.box(Vector3.UP * 2.1, Vector3(8.9, 1.0, 2.3), Palette.GLASS)
	builder.box(Vector3.UP * 2.75, Vector3(9.0, 0.3, 2.4), Palette.WHITE)
	builder.box(Vector3.UP * 0.5, Vector3(9.2, 0.2, 2.44), Palette.IRON)
	for i: int in 7:
		builder.box(
			Vector3(lerpf(-4.4, 4.4, i / 6.0), 2.1, 0.0), Vector3(0.2, 1.0, 2.4), Palette.WHITE
		)
	for x: float in [-2.0, 2.0]:
		builder.box(Vector3(x, 2.96, 0.0), Vector3(1.4, 0.14, 1.1), Palette.STONE)
	for z: float in [-0.85, 0.85]:
		builder.box(Vector3(4.5, 1.0, z), Vector3(0.08, 0.25, 0.35), Palette.LIGHT)
	for x: float in [-2.8, 2.8]:
		builder.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2.0), Vector3(x, 0.5, 0.0))
		builder.lathe(Vector3.ZERO, WHEEL, 12, Palette.IRON.darkened(0.4))
		builder.lathe(Vector3.ZERO, HUB, 8, Palette.STONE)
