@tool
class_name Stripes
extends Piece
## A row of painted marks along x: a zebra crossing or a dashed line.

## Enough for the depth buffer to tell paint from road at the far end of the town.
const LIFT: float = 0.02

@export_range(1, 100) var count: int = 5:
	set(value):
		count = value
		_queue_rebuild()
@export var mark_size: Vector2 = Vector2(0.6, 3.0):
	set(value):
		mark_size = value
		_queue_rebuild()
@export_range(0.0, 10.0, 0.01, "suffix:m") var gap: float = 0.55:
	set(value):
		gap = value
		_queue_rebuild()
@export var color: Color = Color("efe9da"):
	set(value):
		color = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	builder.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.UP * LIFT)
	for i: int in count:
		var x: float = (i - (count - 1) / 2.0) * (mark_size.x + gap)
		builder.panel(Vector3.RIGHT * x, mark_size, color)


func _dress(looks: MeshInstance3D) -> void:
	looks.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
