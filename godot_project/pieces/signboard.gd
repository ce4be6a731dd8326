@tool
class_name Signboard
extends Piece
## A framed board with lettering that looks towards +z.

const FONT: Font = preload("res://ui/bold.tres")
const FONT_SIZE: int = 96
const LETTERING: Color = Color("fbf3df")

@export var text: String = "SIGN":
	set(value):
		text = value
		_queue_rebuild()
@export var size: Vector2 = Vector2(6.0, 1.6):
	set(value):
		size = value
		_queue_rebuild()
@export var color: Color = Color("3f5a5a"):
	set(value):
		color = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	builder.box(Vector3.ZERO, Vector3(size.x + 0.24, size.y + 0.24, 0.14), LETTERING)
	builder.box(Vector3.ZERO, Vector3(size.x, size.y, 0.22), color)


func _dress(looks: MeshInstance3D) -> void:
	var label: Label3D = Label3D.new()
	label.text = text
	label.font = FONT
	label.font_size = FONT_SIZE
	label.outline_size = 0
	label.modulate = LETTERING
	label.double_sided = false
	label.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	var text_width: float = FONT.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE).x
	label.pixel_size = minf(0.85 * size.y / FONT_SIZE, 0.9 * size.x / maxf(text_width, 1.0))
	label.position.z = 0.15
	looks.add_child(label)
