@tool
class_name Roof
extends RefCounted
## Builds a roof on walls whose top is centred on the builder's origin.

enum Style { GABLE, FRONT_GABLE, HIP, TERRACE }

const OVERHANG: float = 0.4
const PITCH: float = 0.48
const TILE: Vector2 = Vector2(0.9, 0.7)
const EAVES: Color = Color("f3ead8")


static func build(
	builder: MeshBuilder, style: Style, size: Vector2, tiles: Color, walls: Color
) -> void:
	if style == Style.TERRACE:
		_build_terrace(builder, size, tiles, walls)
		return
	if style == Style.FRONT_GABLE or (style == Style.HIP and size.y > size.x):
		builder.transform = builder.transform.rotated_local(Vector3.UP, PI / 2.0)
		size = Vector2(size.y, size.x)
	var half: Vector2 = size / 2.0 + Vector2.ONE * OVERHANG
	var rise: float = half.y * PITCH
	var ridge: Vector3 = Vector3(half.x - (half.y if style == Style.HIP else 0.0), rise, 0.0)
	builder.box(Vector3.DOWN * 0.09, Vector3(half.x * 2.0 - 0.1, 0.16, half.y * 2.0 - 0.1), EAVES)
	for side: float in [-1.0, 1.0]:
		var turn: Vector3 = Vector3(side, 1.0, side)
		var left: Vector3 = Vector3(-half.x, 0.0, half.y) * turn
		var right: Vector3 = Vector3(half.x, 0.0, half.y) * turn
		var top: Vector3 = ridge * turn
		_lay_tiles(builder, [left, right, top, top * Vector3(-1.0, 1.0, 1.0)], tiles)
		if style == Style.HIP:
			_lay_tiles(builder, [right, -left, top, top], tiles)
		else:
			var inset: Vector3 = Vector3.LEFT * OVERHANG * side
			builder.face([right + inset, -left + inset, top + inset], walls)
		for corner: Vector3 in [right, -left]:
			builder.beam(corner, top, 0.2, tiles.lightened(0.14))
	builder.beam(ridge * Vector3(-1.0, 1.0, 1.0), ridge, 0.26, tiles.lightened(0.14))
	if size.x > 5.5:
		var x: float = builder.random.randf_range(-0.25, 0.25) * size.x
		builder.box(Vector3(x, rise / 2.0 + 0.2, -1.2), Vector3(0.7, rise + 0.4, 0.7), walls)
		builder.box(Vector3(x, rise + 0.48, -1.2), Vector3(0.95, 0.16, 0.95), tiles.darkened(0.15))


## [param slope] is the two ends of the eaves, then those of the ridge, anticlockwise.
static func _lay_tiles(builder: MeshBuilder, slope: PackedVector3Array, color: Color) -> void:
	var courses: int = maxi(1, roundi(slope[0].distance_to(slope[3]) / TILE.y))
	var lip: Vector3 = Vector3.UP * 0.07
	for course: int in courses:
		var low_left: Vector3 = slope[0].lerp(slope[3], float(course) / courses)
		var low_right: Vector3 = slope[1].lerp(slope[2], float(course) / courses)
		var high_left: Vector3 = slope[0].lerp(slope[3], (course + 1.0) / courses)
		var high_right: Vector3 = slope[1].lerp(slope[2], (course + 1.0) / courses)
		builder.face([low_left, low_right, low_right + lip, low_left + lip], color.darkened(0.15))
		var count: int = maxi(1, roundi(low_left.distance_to(low_right) / TILE.x) - course % 2)
		for i: int in count:
			var from: float = float(i) / count
			var to: float = (i + 1.0) / count
			var tile: PackedVector3Array = [
				low_left.lerp(low_right, from) + lip,
				low_left.lerp(low_right, to) + lip,
				high_left.lerp(high_right, to),
				high_left.lerp(high_right, from),
			]
			builder.face(tile, builder.vary(color, 0.035))
	builder.face([slope[3], slope[2], slope[1], slope[0]], EAVES)


static func _build_terrace(builder: MeshBuilder, size: Vector2, tiles: Color, walls: Color) -> void:
	builder.box(
		Vector3.UP * 0.04, Vector3(size.x - 0.2, 0.08, size.y - 0.2), tiles.lerp(EAVES, 0.4)
	)
	for side: float in [-0.5, 0.5]:
		builder.box(
			Vector3(0.0, 0.3, side * (size.y - 0.2)), Vector3(size.x + 0.2, 0.6, 0.4), EAVES
		)
		builder.box(
			Vector3(side * (size.x - 0.2), 0.3, 0.0), Vector3(0.4, 0.6, size.y - 0.6), EAVES
		)
	var stairs: Vector3 = Vector3(1.8 - size.x / 2.0, 1.0, 1.8 - size.y / 2.0)
	builder.box(stairs, Vector3(2.4, 2.0, 2.4), walls)
	builder.box(stairs + Vector3.UP * 1.07, Vector3(2.7, 0.14, 2.7), tiles)
	builder.panel(stairs + Vector3(0.0, -0.1, 1.23), Vector2(0.9, 1.7), tiles.darkened(0.35))
	for z: float in [-0.25, 0.0, 0.25]:
		var pot: Vector3 = Vector3(size.x / 2.0 - 1.1, 0.3, z * size.y)
		builder.box(pot, Vector3.ONE * 0.5, tiles)
		builder.blob(pot + Vector3.UP * 0.65, Vector3.ONE * 0.55, 6, Foliage.OLIVE)
