@tool
class_name Bunting
extends Piece
## A sagging string of pennants along x, centred on its origin.

const COLORS: PackedColorArray = [
	Color("e5b95f"), Color("f4ecda"), Color("7fa8a3"), Color("d9926c")
]

@export_range(1.0, 40.0, 0.01, "suffix:m") var length: float = 12.0:
	set(value):
		length = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	var count: int = roundi(length / 0.7)
	for i: int in count:
		var from: Vector3 = _point(float(i) / count)
		var to: Vector3 = _point((i + 1.0) / count)
		builder.beam(from, to, 0.03, Color("6b6257"))
		var tip: Vector3 = from.lerp(to, 0.5) + Vector3(0.0, -0.5, -0.12)
		builder.sheet([from.lerp(to, 0.15), tip, from.lerp(to, 0.85)], COLORS[i % COLORS.size()])


func _point(along: float) -> Vector3:
	return Vector3(along - 0.5, -0.2 * along * (1.0 - along), 0.0) * length
