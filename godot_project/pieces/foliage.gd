@tool
class_name Foliage
extends RefCounted
## Builds plants one unit tall that stand on the builder's origin.

enum Kind { ROUND, CYPRESS, PALM, BUSH }

const BARK: Color = Color("8a7058")
const OLIVE: Color = Color("8a9c62")
const PINE: Color = Color("617a57")


static func build(builder: MeshBuilder, kind: Kind, color: Color) -> void:
	match kind:
		Kind.ROUND:
			builder.lathe(Vector3.ZERO, [Vector2(0.045, 0.0), Vector2(0.025, 0.6)], 6, BARK)
			builder.blob(Vector3.UP * 0.74, Vector3(0.3, 0.28, 0.3), 8, color)
			for i: int in 3:
				var center: Vector3 = Vector3(0.21, 0.56 + 0.04 * i, 0.0).rotated(
					Vector3.UP, i * 2.1
				)
				builder.blob(center, Vector3(0.2, 0.17, 0.2), 7, builder.vary(color, 0.06))
		Kind.CYPRESS:
			builder.lathe(Vector3.ZERO, [Vector2(0.025, 0.0), Vector2(0.02, 0.15)], 5, BARK)
			_build_spire(builder, 7, color)
		Kind.PALM:
			_build_palm(builder, color)
		Kind.BUSH:
			builder.blob(Vector3.UP * 0.45, Vector3(0.62, 0.58, 0.62), 7, color)


## A cheaper tree for the hills, rooted deep enough for a slope.
static func build_distant(builder: MeshBuilder, is_cypress: bool) -> void:
	builder.lathe(Vector3.ZERO, [Vector2(0.05, -0.3), Vector2(0.03, 0.4)], 4, BARK)
	if is_cypress:
		builder.transform = builder.transform.scaled_local(Vector3.ONE * 1.4)
		_build_spire(builder, 5, builder.vary(PINE, 0.08))
	else:
		var color: Color = OLIVE.lerp(PINE, builder.random.randf_range(-0.4, 0.7))
		builder.blob(Vector3.UP * 0.58, Vector3(0.45, 0.38, 0.45), 7, color)


static func _build_spire(builder: MeshBuilder, sides: int, color: Color) -> void:
	var profile: PackedVector2Array = [
		Vector2(0.0, 0.05),
		Vector2(0.1, 0.13),
		Vector2(0.125, 0.35),
		Vector2(0.08, 0.7),
		Vector2(0.0, 1.0)
	]
	builder.lathe(Vector3.ZERO, profile, sides, color)


static func _build_palm(builder: MeshBuilder, color: Color) -> void:
	var top: Vector3 = Vector3.ZERO
	for i: int in 6:
		var segment: PackedVector2Array = [
			Vector2(0.024, -0.01), Vector2(0.033, 0.15), Vector2(0.0, 0.15)
		]
		top = Vector3(0.002 * i * i, 0.15 * i, 0.0)
		builder.lathe(top, segment, 6, builder.vary(BARK.lightened(0.15), 0.06))
	top.y += 0.15
	for i: int in 11:
		var out: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, TAU * i / 11.0)
		var lift: float = 0.07 + 0.07 * (i % 2)
		var bend: Vector3 = top + out * 0.19 + Vector3.UP * lift
		var tip: Vector3 = top + out * 0.38 + Vector3.UP * (lift * 2.0 - 0.22)
		var leaf: Color = builder.vary(color, 0.08)
		for side: float in [-0.06, 0.06]:
			var edge: Vector3 = bend + out.cross(Vector3.UP) * side + Vector3.DOWN * 0.03
			builder.sheet([top, edge, bend], leaf)
			builder.sheet([bend, edge, tip], leaf)
