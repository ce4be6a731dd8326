@tool
class_name Fence
extends Piece
## A barrier along x, centred on its origin.

enum Style { RAILING, PARAPET, HEDGE }

const COPING: Color = Color("c9a585")
const LEAVES: Color = Color("778b58")

@export_range(0.5, 200.0, 0.01, "suffix:m") var length: float = 8.0:
	set(value):
		length = value
		_queue_rebuild()
@export var style: Style = Style.RAILING:
	set(value):
		style = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	match style:
		Style.RAILING:
			_build_railing(builder)
		Style.PARAPET:
			_build_parapet(builder)
		Style.HEDGE:
			_build_hedge(builder)


func _build_railing(builder: MeshBuilder) -> void:
	_add_block(Vector3(length + 0.5, 1.3, 0.5))
	builder.box(Vector3.UP * 0.25, Vector3(length, 0.5, 0.35), Palette.STONE)
	builder.box(Vector3.UP * 1.2, Vector3(length, 0.06, 0.08), Palette.IRON)
	for x: float in _stations(0.45):
		builder.box(Vector3(x, 0.9, 0.0), Vector3(0.04, 0.8, 0.04), Palette.IRON)
	_build_piers(builder, 4.0, 1.45)


func _build_parapet(builder: MeshBuilder) -> void:
	_add_block(Vector3(length + 0.5, 0.9, 0.5))
	builder.box(Vector3.UP * 0.3, Vector3(length, 0.6, 0.3), Palette.STONE)
	builder.box(Vector3.UP * 0.65, Vector3(length, 0.1, 0.44), COPING)
	_build_piers(builder, 5.0, 0.95)


func _build_hedge(builder: MeshBuilder) -> void:
	_add_block(Vector3(length + 0.8, 0.9, 0.9))
	builder.box(Vector3.UP * 0.3, Vector3(length + 0.4, 0.6, 0.7), LEAVES.darkened(0.1))
	for x: float in _stations(0.9):
		builder.blob(Vector3(x, 0.5, 0.0), Vector3(0.7, 0.5, 0.55), 6, builder.vary(LEAVES, 0.06))


func _build_piers(builder: MeshBuilder, spacing: float, height: float) -> void:
	for x: float in _stations(spacing):
		builder.box(Vector3(x, height / 2.0, 0.0), Vector3(0.5, height, 0.5), Palette.STONE)
		builder.box(Vector3(x, height + 0.05, 0.0), Vector3(0.62, 0.1, 0.62), COPING)


## Evenly spaced from end to end, about [param spacing] apart.
func _stations(spacing: float) -> PackedFloat32Array:
	var spans: int = maxi(1, roundi(length / spacing))
	var stations: PackedFloat32Array = []
	for i: int in spans + 1:
		stations.append(length * (float(i) / spans - 0.5))
	return stations
