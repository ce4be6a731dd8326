@tool
class_name Swings
extends Piece
## A frame along x with two swings.

const FRAME: Color = Color("d98b5f")


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(3.8, 2.4, 1.8))
	builder.beam(Vector3(-1.9, 2.4, 0.0), Vector3(1.9, 2.4, 0.0), 0.14, FRAME)
	for side: float in [-1.0, 1.0]:
		for z: float in [-0.85, 0.85]:
			builder.beam(Vector3(side * 1.85, 0.0, z), Vector3(side * 1.7, 2.4, 0.0), 0.12, FRAME)
		var seat: Vector3 = Vector3(side * 0.7, 0.55, side * 0.25)
		builder.box(seat, Vector3(0.65, 0.06, 0.28), Palette.TEAL)
		for x: float in [-0.28, 0.28]:
			builder.beam(
				seat + Vector3.RIGHT * x, Vector3(seat.x + x, 2.4, 0.0), 0.03, Palette.IRON
			)
