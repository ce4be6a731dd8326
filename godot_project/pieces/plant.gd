@tool
class_name Plant
extends Piece
## A tree or a bush. People walk round its foot and under its crown.

## By kind, as a share of the height.
const FOOT_RADIUS: PackedFloat32Array = [0.05, 0.12, 0.04, 0.6]

@export var kind: Foliage.Kind = Foliage.Kind.ROUND:
	set(value):
		kind = value
		_queue_rebuild()
@export_range(0.5, 15.0, 0.01, "suffix:m") var height: float = 5.5:
	set(value):
		height = value
		_queue_rebuild()
@export var color: Color = Color("8fa262"):
	set(value):
		color = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	_add_post(height * FOOT_RADIUS[kind], 2.0)
	var turn: Basis = Basis(Vector3.UP, builder.random.randf() * TAU)
	builder.transform = Transform3D(turn.scaled(Vector3.ONE * height))
	Foliage.build(builder, kind, builder.vary(color, 0.05))
