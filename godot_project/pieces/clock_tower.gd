@tool
class_name ClockTower
extends Piece
## A square tower with a clock and a belfry on every side.

const WIDTH: float = 5.0
const HEIGHT: float = 17.0
const WALLS: Color = Color("e6d3ae")
const DIAL: PackedVector2Array = [Vector2(1.3, 0.0), Vector2(1.3, 0.1), Vector2(0.0, 0.1)]
const SPIRE: PackedVector2Array = [Vector2(4.0, 0.0), Vector2(1.6, 1.8), Vector2(0.0, 5.0)]


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(WIDTH, HEIGHT, WIDTH))
	builder.box(Vector3.UP * HEIGHT / 2.0, Vector3(WIDTH, HEIGHT, WIDTH), WALLS)
	for y: float in [0.3, 4.5, 9.0, 13.0, HEIGHT]:
		builder.box(Vector3.UP * y, Vector3(WIDTH + 0.4, 0.35, WIDTH + 0.4), Palette.WHITE)
	builder.arch(Vector3.BACK * (WIDTH / 2.0 + 0.22), Vector2(1.9, 3.2), Palette.WOOD.darkened(0.3))
	for side: int in 4:
		var turn: Basis = Basis(Vector3.UP, side * PI / 2.0)
		builder.transform = Transform3D(turn, turn.z * (WIDTH / 2.0 + 0.03))
		_build_face(builder)
	builder.transform = Transform3D(Basis(Vector3.UP, PI / 4.0), Vector3.UP * (HEIGHT + 0.17))
	builder.lathe(Vector3.ZERO, SPIRE, 4, Palette.TEAL)


func _build_face(builder: MeshBuilder) -> void:
	builder.arch(Vector3.UP * 5.8, Vector2(0.8, 2.0), Palette.GLASS)
	for x: float in [-1.0, 1.0]:
		builder.arch(Vector3(x, 13.6, 0.0), Vector2(1.3, 2.6), Palette.IRON)
	var hub: Vector3 = Vector3(0.0, 11.0, 0.14)
	builder.beam(hub, hub + Vector3(0.85, 0.55, 0.0), 0.1, Palette.IRON)
	builder.beam(hub, hub + Vector3(-0.55, 0.4, 0.0), 0.13, Palette.IRON)
	builder.transform *= Transform3D(Basis(Vector3.RIGHT, PI / 2.0), Vector3.UP * hub.y)
	builder.lathe(Vector3.ZERO, DIAL, 16, Palette.WHITE)
