@tool
class_name CrossingSignal
extends Piece
## A pedestrians' traffic light, with a lamp on either side along z.

const COLORS: Array[Color] = [Color("ff3b30"), Color("35e06b")]

@export var is_green: bool = true:
	set(value):
		is_green = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	builder.beam(Vector3.ZERO, Vector3.UP * 2.3, 0.08, Palette.IRON)
	builder.box(Vector3.UP * 2.6, Vector3(0.36, 0.72, 0.24), Palette.IRON.darkened(0.3))
	for lamp: int in 2:
		var color: Color = COLORS[lamp].darkened(0.0 if lamp == int(is_green) else 0.8)
		builder.box(Vector3.UP * (2.77 - 0.33 * lamp), Vector3(0.25, 0.25, 0.28), color)
