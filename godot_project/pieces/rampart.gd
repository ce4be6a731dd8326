@tool
class_name Rampart
extends Piece
## A stretch of the town wall along x, with a round tower at its +x end.

const HEIGHT: float = 3.8
const THICKNESS: float = 1.6
const STONE: Color = Color("d3bf9c")
const BAND: Color = Color("e4d6ba")
const TIMBER: Color = Color("7d5f48")
const TOWER: PackedVector2Array = [
	Vector2(2.6, -1.0), Vector2(2.2, 5.4), Vector2(2.6, 5.9), Vector2(2.6, 6.7)
]
const TOWER_ROOF: PackedVector2Array = [Vector2(0.0, 6.7), Vector2(3.0, 6.7), Vector2(0.0, 9.0)]

@export_range(2.0, 200.0, 0.01, "suffix:m") var length: float = 30.0:
	set(value):
		length = value
		_queue_rebuild()
@export var gate: bool = false:
	set(value):
		gate = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(length, HEIGHT, THICKNESS))
	builder.box(Vector3.UP * (HEIGHT / 2.0 - 0.5), Vector3(length, HEIGHT + 1.0, THICKNESS), STONE)
	builder.box(Vector3.UP * (HEIGHT - 0.5), Vector3(length, 0.2, THICKNESS + 0.2), BAND)
	var merlons: int = roundi(length / 2.0)
	for i: int in merlons:
		var x: float = length * ((i + 0.5) / merlons - 0.5)
		var color: Color = builder.vary(STONE, 0.04)
		builder.box(
			Vector3(x, HEIGHT + 0.35, (0.6 - THICKNESS) / 2.0), Vector3(1.1, 0.7, 0.6), color
		)
	_build_tower(builder, Vector3.RIGHT * length / 2.0)
	if gate:
		_build_gate(builder)


func _build_tower(builder: MeshBuilder, foot: Vector3) -> void:
	_add_post(2.5, 7.0, foot)
	builder.lathe(foot, TOWER, 10, STONE)
	builder.lathe(foot, TOWER_ROOF, 10, Color("b27a5c"))


func _build_gate(builder: MeshBuilder) -> void:
	builder.box(Vector3.UP * 3.0, Vector3(7.0, 7.0, THICKNESS + 0.4), STONE)
	builder.box(Vector3.UP * 6.6, Vector3(7.5, 0.3, THICKNESS + 0.9), BAND)
	for turn: float in [0.0, PI]:
		builder.transform = Transform3D(Basis(Vector3.UP, turn), Vector3.DOWN * 0.2)
		var front: float = THICKNESS / 2.0 + 0.2
		builder.arch(Vector3.BACK * (front + 0.03), Vector2(5.2, 5.6), BAND)
		builder.arch(Vector3.BACK * (front + 0.06), Vector2(4.2, 5.1), TIMBER)
		builder.panel(Vector3(0.0, 2.55, front + 0.09), Vector2(0.1, 5.1), TIMBER.darkened(0.4))
