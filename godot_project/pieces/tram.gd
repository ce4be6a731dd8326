@tool
class_name Tram
extends Piece
## An open tram along x, with a wide door on its +z side and benches opposite.

const BODY: Color = Color("b5533f")
const LENGTH: float = 10.0
const WIDTH: float = 2.6
const FLOOR: float = 0.3
const DOOR: float = 3.6
const SILL: float = 0.85
const HEIGHT: float = 2.4


func _build(builder: MeshBuilder) -> void:
	_add_block(Vector3(LENGTH, FLOOR, WIDTH))
	builder.box(
		Vector3.UP * (FLOOR / 2.0 + 0.02), Vector3(LENGTH, FLOOR - 0.04, WIDTH), Palette.IRON
	)
	var top: Vector3 = Vector3.UP * (FLOOR + HEIGHT)
	builder.box(top, Vector3(LENGTH + 0.3, 0.16, WIDTH + 0.2), Palette.WHITE)
	builder.box(top + Vector3.UP * 0.18, Vector3(LENGTH - 3.0, 0.22, 1.2), BODY)
	_build_wall(builder, Vector2(0.0, -WIDTH / 2.0), Vector2(LENGTH, 0.1))
	for side: float in [-1.0, 1.0]:
		var part: float = (LENGTH - DOOR) / 2.0
		_build_wall(builder, Vector2(side * (DOOR + part), WIDTH) / 2.0, Vector2(part, 0.1))
		_build_wall(builder, Vector2(side * LENGTH / 2.0, 0.0), Vector2(0.1, WIDTH))
		builder.box(Vector3(side * 3.5, FLOOR + 0.4, -1.0), Vector3(2.5, 0.08, 0.45), Palette.WOOD)
		builder.box(
			Vector3(side * (LENGTH / 2.0 + 0.06), 0.8, 0.0), Vector3.ONE * 0.25, Palette.LIGHT
		)
		for x: float in [-LENGTH, -DOOR, DOOR, LENGTH]:
			var foot: Vector3 = Vector3(x / 2.0, FLOOR, side * WIDTH / 2.0)
			builder.beam(foot, foot + Vector3.UP * HEIGHT, 0.12, Palette.WHITE)


func _build_wall(builder: MeshBuilder, middle: Vector2, size: Vector2) -> void:
	var foot: Vector3 = Vector3(middle.x, FLOOR, middle.y)
	_add_block(Vector3(size.x, HEIGHT, size.y), foot)
	builder.box(foot + Vector3.UP * SILL / 2.0, Vector3(size.x, SILL, size.y), BODY)
