@tool
class_name Stall
extends Piece
## A market stall's counter and posts. An [Awning] and some [Produce] complete it.


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(3.6, 2.4, 1.3))
	builder.box(Vector3.UP * 0.4, Vector3(3.5, 0.8, 1.1), Palette.WOOD)
	for x: float in [-1.75, 1.75]:
		builder.beam(Vector3(x, 0.0, -0.6), Vector3(x, 2.9, -0.6), 0.09, Palette.WOOD)
		builder.beam(Vector3(x, 0.0, 0.6), Vector3(x, 2.53, 0.6), 0.09, Palette.WOOD)
