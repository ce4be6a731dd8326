@tool
class_name Slab
extends Piece
## Level ground with rounded corners and a kerb: a pavement, a lawn, a path.
## Its top is at its origin.

const CORNERS: Array[Vector2] = [Vector2(1, 1), Vector2(-1, 1), Vector2(-1, -1), Vector2(1, -1)]
const CORNER_STEPS: int = 7

@export var size: Vector2 = Vector2(10.0, 10.0):
	set(value):
		size = value
		_queue_rebuild()
@export_range(0.0, 30.0, 0.01, "suffix:m") var corner_radius: float = 2.0:
	set(value):
		corner_radius = value
		_queue_rebuild()
@export_range(0.02, 10.0, 0.01, "suffix:m") var thickness: float = 0.3:
	set(value):
		thickness = value
		_queue_rebuild()
@export_range(0.0, 2.0, 0.01, "suffix:m") var kerb_width: float = 0.3:
	set(value):
		kerb_width = value
		_queue_rebuild()
@export var kerb_color: Color = Color("e6dcc8"):
	set(value):
		kerb_color = value
		_queue_rebuild()
@export var material: Material:
	set(value):
		material = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	var foot: PackedVector3Array = _outline(0.0, -thickness)
	var edge: PackedVector3Array = _outline(0.0, 0.0)
	builder.skin([foot, edge], kerb_color.darkened(0.12))
	builder.skin([edge, _outline(kerb_width, 0.0)], kerb_color)
	var shape: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	shape.points = foot + edge
	_add_collider(Vector3.ZERO, shape)


func _dress(looks: MeshInstance3D) -> void:
	var top: MeshBuilder = MeshBuilder.new()
	top.face(_outline(kerb_width, 0.0), Color.WHITE)
	top.commit(looks.mesh as ArrayMesh, material)
	looks.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func _outline(inset: float, height: float) -> PackedVector3Array:
	var half: Vector2 = size / 2.0 - Vector2.ONE * inset
	var radius: float = clampf(corner_radius - inset, 0.0, minf(half.x, half.y))
	var points: PackedVector3Array = []
	for corner: int in 4:
		var center: Vector2 = (half - Vector2.ONE * radius) * CORNERS[corner]
		for step: int in CORNER_STEPS + 1:
			var angle: float = (corner + float(step) / CORNER_STEPS) * PI / 2.0
			var point: Vector2 = center + Vector2.from_angle(angle) * radius
			points.append(Vector3(point.x, height, -point.y))
	return points
