@tool
class_name Fountain
extends Piece
## A round basin with two bowls above it.

const WATER: Material = preload("res://materials/pool.tres")
const BASIN: PackedVector2Array = [
	Vector2(2.5, 0.0), Vector2(2.5, 0.6), Vector2(2.15, 0.6), Vector2(2.15, 0.3)
]
const BOWLS: PackedVector2Array = [
	Vector2(0.5, 0.3),
	Vector2(0.25, 1.3),
	Vector2(1.2, 1.7),
	Vector2(1.05, 1.75),
	Vector2(0.2, 1.55),
	Vector2(0.14, 2.4),
	Vector2(0.6, 2.65),
	Vector2(0.12, 2.6),
	Vector2(0.0, 3.2)
]


func _build(builder: MeshBuilder) -> void:
	_add_post(2.5, 1.2)
	builder.lathe(Vector3.ZERO, BASIN, 16, Palette.STONE)
	builder.lathe(Vector3.ZERO, BOWLS, 12, Palette.STONE)


func _dress(looks: MeshInstance3D) -> void:
	var water: MeshBuilder = MeshBuilder.new()
	water.lathe(Vector3.UP * 0.45, [Vector2(2.2, 0.0), Vector2.ZERO], 16, Color.WHITE)
	water.lathe(Vector3.UP * 1.72, [Vector2(1.0, 0.0), Vector2.ZERO], 12, Color.WHITE)
	water.commit(looks.mesh as ArrayMesh, WATER)
