@tool
class_name Hall
extends Piece
## A concert hall of 40 by 28 m with its roof taken off: a stage at +z, a gallery at -z with two
## flights of stairs, and three doors.

const HALF: Vector2 = Vector2(20.0, 14.0)
const DOOR: float = 1.8
## Along z, the middle of the side doors.
const SIDE_DOORS: float = 7.0
const GALLERY: float = 4.0
const GALLERY_EDGE: float = -8.5
const STAIR_WIDTH: float = 2.4
const STEPS: int = 22
const TREAD: float = 0.32
const PLASTER: Color = Color("efe3cb")
const CURTAIN: Color = Color("a8484a")
const EXIT: Color = Color("3fae6a")


func _build(builder: MeshBuilder) -> void:
	_solid(builder, Vector3(-HALF.x, 0.0, HALF.y), Vector3(HALF.x, 1.1, HALF.y + 0.4), PLASTER)
	_solid(builder, Vector3(-7.0, 0.0, 10.5), Vector3(7.0, 0.9, HALF.y), CURTAIN)
	var deck: Vector3 = Vector3(HALF.x, GALLERY, GALLERY_EDGE)
	_solid(builder, Vector3(-HALF.x, GALLERY - 0.3, -HALF.y), deck, Palette.WOOD.lightened(0.25))
	_solid(builder, Vector3(-DOOR, 2.4, -HALF.y - 0.4), Vector3(DOOR, 5.4, -HALF.y), PLASTER)
	var span: float = HALF.x - STAIR_WIDTH
	_rail(builder, Vector3(-span, GALLERY, GALLERY_EDGE), Vector3(span, GALLERY, GALLERY_EDGE))
	for side: float in [-1.0, 1.0]:
		_build_side(builder, side)


func _build_side(builder: MeshBuilder, side: float) -> void:
	var inner: float = side * HALF.x
	var outer: float = side * (HALF.x + 0.4)
	var jambs: Vector2 = Vector2(SIDE_DOORS - DOOR / 2.0, SIDE_DOORS + DOOR / 2.0)
	_solid(
		builder, Vector3(side * DOOR / 2.0, 0, -HALF.y - 0.4), Vector3(outer, 5.4, -HALF.y), PLASTER
	)
	_solid(builder, Vector3(inner, 0.0, -HALF.y), Vector3(outer, 5.4, -4.0), PLASTER)
	_solid(builder, Vector3(inner, 0.0, -4.0), Vector3(outer, 2.9, jambs.x), PLASTER)
	_solid(builder, Vector3(inner, 0.0, jambs.y), Vector3(outer, 2.9, HALF.y + 0.4), PLASTER)
	builder.box(Vector3(inner + side * 0.2, 2.65, SIDE_DOORS), Vector3(0.5, 0.5, DOOR), EXIT)
	for x: float in [4.0, 11.0]:
		var foot: Vector3 = Vector3(side * x, 0.0, GALLERY_EDGE - 0.3)
		_solid(
			builder,
			foot - Vector3(0.2, 0, 0.2),
			foot + Vector3(0.2, GALLERY - 0.3, 0.2),
			Palette.STONE
		)
	var rail: float = inner - side * STAIR_WIDTH
	for step: int in STEPS:
		var z: float = GALLERY_EDGE + TREAD * step
		var top: Vector3 = Vector3(inner, GALLERY * (STEPS - step) / (STEPS + 1), z + TREAD)
		_solid(builder, Vector3(rail, 0.0, z), top, Palette.STONE.darkened(0.07 * (step % 2)))
	_rail(
		builder,
		Vector3(rail, GALLERY, GALLERY_EDGE),
		Vector3(rail, 0, GALLERY_EDGE + TREAD * STEPS)
	)


## A block between two opposite corners.
func _solid(builder: MeshBuilder, from: Vector3, to: Vector3, color: Color) -> void:
	var block: AABB = AABB(from, to - from).abs()
	builder.box(block.get_center(), block.size, color)
	_add_block(block.size, block.get_center() - Vector3.UP * block.size.y / 2.0)


func _rail(builder: MeshBuilder, from: Vector3, to: Vector3) -> void:
	builder.beam(from + Vector3.UP, to + Vector3.UP, 0.08, Palette.IRON)
	var posts: int = ceili(from.distance_to(to) / 0.4)
	for post: int in posts + 1:
		var foot: Vector3 = from.lerp(to, float(post) / posts)
		builder.beam(foot, foot + Vector3.UP, 0.03, Palette.IRON)
		_add_block(Vector3(0.2, 1.0, 0.2), foot)
