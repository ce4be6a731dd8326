@tool
class_name Bench
extends Piece
## A slatted bench that faces +z.


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(1.9, 1.0, 0.65))
	for i: int in 3:
		builder.box(Vector3(0.0, 0.45, 0.2 - 0.17 * i), Vector3(1.9, 0.05, 0.14), Palette.WOOD)
	for y: float in [0.65, 0.85]:
		builder.box(Vector3(0.0, y, -0.26), Vector3(1.9, 0.15, 0.05), Palette.WOOD)
	for x: float in [-0.8, 0.8]:
		builder.beam(Vector3(x, 0.0, 0.24), Vector3(x, 0.64, 0.24), 0.07, Palette.IRON)
		builder.beam(Vector3(x, 0.0, -0.28), Vector3(x, 0.9, -0.31), 0.07, Palette.IRON)
		builder.beam(Vector3(x, 0.64, 0.28), Vector3(x, 0.64, -0.3), 0.07, Palette.IRON)
