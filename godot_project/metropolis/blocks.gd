extends NavigationRegion3D
## Builds a square kilometre of streets, houses and greens, with a zone on each green.

const COUNT: int = 29
## Metres.
const BLOCK: float = 24.0
const STREET: float = 10.0
const SIDE: float = COUNT * (BLOCK + STREET) + STREET
const STOREY: float = 3.2
const GREEN_SIZE: float = 21.0
const BANDS: PackedStringArray = ["child", "young", "adult", "elderly"]
const PLASTERS: PackedColorArray = [
	Color("e9d8b4"),
	Color("e4b28c"),
	Color("d98f74"),
	Color("f0e9dc"),
	Color("b9c7c4"),
	Color("e6c77f")
]

@export var house_material: Material
@export var lawn_material: Material

var _houses: Array[AABB] = []
var _greens: Array[AABB] = []
var _random: RandomNumberGenerator = RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 1
	var mesh: NavigationMesh = NavigationMesh.new()
	var corners: PackedVector3Array = []
	var lines: int = 2 * COUNT + 2
	for z: int in lines:
		for x: int in lines:
			corners.append(Vector3(_line(x), 0.0, _line(z)))
	mesh.agent_radius = 0.0
	mesh.vertices = corners
	for z: int in lines - 1:
		for x: int in lines - 1:
			var first: int = z * lines + x
			var is_block: bool = x % 2 == 1 and z % 2 == 1
			var is_green: bool = x % 4 == 1 and z % 4 == 1
			if is_green:
				_add_green(
					corners[first], BANDS[(x / 4.0 + 2 * floori(z / 4.0)) as int % BANDS.size()]
				)
			elif is_block:
				_add_houses(corners[first])
			if is_green or not is_block:
				mesh.add_polygon([first, first + 1, first + lines + 1, first + lines])
	navigation_mesh = mesh
	_draw_boxes(_houses, house_material)
	_draw_boxes(_greens, lawn_material)


func _line(index: int) -> float:
	return floori(index / 2.0) * (BLOCK + STREET) + (index % 2) * STREET - SIDE / 2.0


func _add_green(corner: Vector3, band: String) -> void:
	var zone: LcpZone = LcpZone.new()
	zone.position = corner + Vector3(BLOCK, 0.0, BLOCK) / 2.0
	zone.shape = LcpZone.SHAPE_BOX
	zone.size = Vector3(GREEN_SIZE, 2.0, GREEN_SIZE)
	zone.interests = {band: 1.0}
	add_child(zone)
	var size: Vector3 = Vector3(GREEN_SIZE, 0.1, GREEN_SIZE)
	_greens.append(AABB(zone.position - size / 2.0 + Vector3.DOWN * 0.02, size))


## Four houses of unequal size.
func _add_houses(corner: Vector3) -> void:
	var cut: Vector2 = Vector2(_random.randi_range(3, 5), _random.randi_range(3, 5)) * BLOCK / 8.0
	for x: Vector2 in [Vector2(0.0, cut.x), Vector2(cut.x, BLOCK - cut.x)]:
		for z: Vector2 in [Vector2(0.0, cut.y), Vector2(cut.y, BLOCK - cut.y)]:
			var height: float = _random.randi_range(1, 3) * STOREY + 0.4
			_houses.append(AABB(corner + Vector3(x.x, 0.0, z.x), Vector3(x.y, height, z.y)))


func _draw_boxes(boxes: Array[AABB], material: Material) -> void:
	var many: MultiMesh = MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.use_colors = true
	many.mesh = BoxMesh.new()
	many.instance_count = boxes.size()
	for i: int in boxes.size():
		many.set_instance_transform(
			i, Transform3D(Basis.from_scale(boxes[i].size), boxes[i].get_center())
		)
		many.set_instance_color(i, PLASTERS[_random.randi() % PLASTERS.size()])
	var node: MultiMeshInstance3D = MultiMeshInstance3D.new()
	node.multimesh = many
	node.material_override = material
	add_child(node)
