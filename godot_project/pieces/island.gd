@tool
class_name Island
extends Piece
## The land round the town: level by the walls, then fields, woods and hills down to the sea.

const COLUMNS: int = 40
const ROWS_NORTH: int = 40
const ROWS_SOUTH: int = 22
const LEVEL_HALF_SIZE: Vector2 = Vector2(66.0, 50.0)
const LEVEL: float = -0.15
const SEA_BED: float = -5.0
const QUAY_Z: float = 41.0
const GRASS: Color = Color("a0ac74")
const STRAW: Color = Color("c8bd86")
const ROCK: Color = Color("aaa48c")
const SAND: Color = Color("dfcfa6")

@export var noise: Noise:
	set(value):
		noise = value
		_queue_rebuild()
@export_range(0, 3000) var trees: int = 650:
	set(value):
		trees = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	if noise == null:
		return
	var rows: Array[PackedVector3Array] = []
	for row: int in range(-ROWS_NORTH, ROWS_SOUTH + 1):
		var points: PackedVector3Array = []
		for column: int in range(-COLUMNS, COLUMNS + 1):
			points.append(_ground_at(Vector2(_spread(column), _spread(row))))
		rows.append(points)
	for row: int in rows.size() - 1:
		var north: PackedVector3Array = rows[row]
		var south: PackedVector3Array = rows[row + 1]
		for i: int in north.size() - 1:
			_add_facet(builder, north[i], south[i], south[i + 1])
			_add_facet(builder, north[i], south[i + 1], north[i + 1])
	_plant_woods(builder)


## Grid lines lie closer together near the town.
func _spread(index: int) -> float:
	return index * 5.0 + pow(index, 3.0) * 0.004


func _ground_at(point: Vector2) -> Vector3:
	var away: float = _distance_from_town(point)
	var swell: float = 0.5 + 0.7 * noise.get_noise_2dv(point)
	var height: float = (
		LEVEL + swell * (14.0 * smoothstep(6.0, 70.0, away) + 60.0 * smoothstep(60.0, 240.0, away))
	)
	var shore: float = QUAY_Z + 55.0 * smoothstep(62.0, 190.0, absf(point.x)) * (0.5 + swell)
	height *= smoothstep(shore, shore - 30.0, point.y) if height > 0.0 else 1.0
	var sunk: float = maxf(
		smoothstep(shore - 3.0, shore + 9.0, point.y), smoothstep(280.0, 420.0, point.length())
	)
	return Vector3(point.x, lerpf(height, SEA_BED, sunk), point.y)


func _distance_from_town(point: Vector2) -> float:
	return (point.abs() - LEVEL_HALF_SIZE).max(Vector2.ZERO).length()


func _add_facet(builder: MeshBuilder, a: Vector3, b: Vector3, c: Vector3) -> void:
	var middle: Vector3 = (a + b + c) / 3.0
	var dryness: float = noise.get_noise_2d(middle.x * 2.5 + 500.0, middle.z * 2.5)
	var color: Color = GRASS.lerp(STRAW, smoothstep(-0.15, 0.45, dryness))
	color = color.lerp(ROCK, smoothstep(28.0, 55.0, middle.y))
	if middle.y < LEVEL - 0.1:
		color = SAND
	builder.face([a, b, c], builder.vary(color, 0.02))


func _plant_woods(builder: MeshBuilder) -> void:
	var random: RandomNumberGenerator = builder.random
	for i: int in trees:
		var reach: float = 60.0 + 170.0 * pow(random.randf(), 2.0)
		var point: Vector2 = Vector2.from_angle(random.randf_range(0.8, 2.2) * PI) * reach
		var foot: Vector3 = _ground_at(point)
		if _distance_from_town(point) < 1.0 or foot.y < LEVEL:
			continue
		var size: float = random.randf_range(3.5, 6.0)
		builder.transform = Transform3D(Basis.from_scale(Vector3.ONE * size), foot)
		Foliage.build_distant(builder, i % 4 == 0)
