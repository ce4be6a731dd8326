@tool
class_name Awning
extends Piece
## A striped canopy that hangs from its origin and slopes down towards +z.

const CANVAS: Color = Color("f4ecda")

@export_range(0.5, 30.0, 0.01, "suffix:m") var width: float = 6.0:
	set(value):
		width = value
		_queue_rebuild()
@export_range(0.3, 6.0, 0.01, "suffix:m") var reach: float = 2.0:
	set(value):
		reach = value
		_queue_rebuild()
@export var color: Color = Color("c98f5a"):
	set(value):
		color = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	var stripes: int = roundi(width / 1.1) * 2 + 1
	var step: Vector3 = Vector3.RIGHT * width / stripes
	var out: Vector3 = Vector3(0.0, -0.3, 1.0) * reach
	var drop: Vector3 = Vector3.DOWN * 0.2
	for i: int in stripes:
		var cloth: Color = color if i % 2 == 0 else CANVAS
		var back: Vector3 = Vector3.LEFT * width / 2.0 + step * i
		var hem: Vector3 = back + out
		builder.sheet([back, hem, hem + step, back + step], cloth)
		var tip: Vector3 = hem + step / 2.0 + drop * 1.6
		builder.sheet([hem, hem + drop, tip, hem + step + drop, hem + step], cloth)
