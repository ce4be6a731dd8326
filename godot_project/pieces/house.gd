@tool
class_name House
extends Piece
## A house with windows, a door and a tiled roof. Its front looks towards +z.

const PLINTH_COLOR: Color = Color("9c8b76")

@export_range(3.0, 40.0, 0.01, "suffix:m") var width: float = 8.0:
	set(value):
		width = value
		_queue_rebuild()
@export_range(3.0, 40.0, 0.01, "suffix:m") var depth: float = 8.0:
	set(value):
		depth = value
		_queue_rebuild()
@export_range(1, 6) var floors: int = 2:
	set(value):
		floors = value
		_queue_rebuild()
@export var roof: Roof.Style = Roof.Style.GABLE:
	set(value):
		roof = value
		_queue_rebuild()
@export var front: Facade.Style = Facade.Style.HOME:
	set(value):
		front = value
		_queue_rebuild()
@export var balconies: bool = false:
	set(value):
		balconies = value
		_queue_rebuild()
## Turn off where a neighbour hides the side walls.
@export var side_windows: bool = true:
	set(value):
		side_windows = value
		_queue_rebuild()
@export var wall_color: Color = Color("efe6d4"):
	set(value):
		wall_color = value
		_queue_rebuild()
@export var trim_color: Color = Color("6f8f8c"):
	set(value):
		trim_color = value
		_queue_rebuild()
@export var roof_color: Color = Color("bd7f5e"):
	set(value):
		roof_color = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	var height: float = floors * Facade.STOREY + 0.4
	var size: Vector3 = Vector3(width, height, depth)
	_add_block(size)
	builder.box(Vector3.UP * height / 2.0, size, wall_color)
	var plinth_color: Color = wall_color.lerp(PLINTH_COLOR, 0.55)
	builder.box(Vector3.DOWN * 0.6, Vector3(width + 0.1, 2.6, depth + 0.1), plinth_color)

	var facade: Facade = Facade.new(builder, trim_color, balconies)
	for side: int in 4:
		var is_end: bool = side % 2 == 1
		if is_end and not side_windows:
			continue
		var turn: Basis = Basis(Vector3.UP, side * PI / 2.0)
		builder.transform = Transform3D(turn, turn.z * (width if is_end else depth) / 2.0)
		facade.build(depth if is_end else width, floors, front if side == 0 else Facade.Style.PLAIN)

	builder.transform = Transform3D(Basis.IDENTITY, Vector3.UP * height)
	Roof.build(builder, roof, Vector2(width, depth), roof_color, wall_color)
