@tool
class_name Shelter
extends Piece
## A bus shelter with a glazed back, open towards +z.


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(6.2, 2.5, 0.7), Vector3.FORWARD * 0.55)
	builder.box(Vector3.UP * 2.65, Vector3(6.6, 0.14, 2.2), Palette.TEAL)
	builder.box(Vector3(0.0, 1.45, -0.8), Vector3(6.0, 1.9, 0.04), Color("b9d3d2"))
	builder.box(Vector3(0.0, 0.47, -0.5), Vector3(5.0, 0.07, 0.45), Palette.WOOD)
	for x: float in [-3.0, -1.0, 1.0, 3.0]:
		builder.beam(Vector3(x, 0.0, -0.8), Vector3(x, 2.6, -0.8), 0.12, Palette.IRON)
