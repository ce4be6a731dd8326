@tool
class_name Facade
extends RefCounted
## Puts windows and doors on a wall that stands centred on the builder's origin, looking to +z.

enum Style { HOME, SHOP, HALL, PLAIN }

const STOREY: float = 2.9
const BAY: float = 2.6
const SHOP_GLASS: Color = Color("7d9ba1")
const POT: Color = Color("b9805f")
const BLOOMS: PackedColorArray = [Color("d98f94"), Color("869c5e"), Color("e6c26e")]

var _builder: MeshBuilder
var _trim: Color
var _has_balconies: bool


func _init(builder: MeshBuilder, trim: Color, has_balconies: bool) -> void:
	_builder = builder
	_trim = trim
	_has_balconies = has_balconies


func build(width: float, floors: int, style: Style) -> void:
	var bays: int = maxi(1, floori(width / BAY))
	var door_bay: int = _builder.random.randi() % bays if style == Style.HOME else bays >> 1
	for storey: int in floors:
		for bay: int in bays:
			var foot: Vector3 = Vector3(width * ((bay + 0.5) / bays - 0.5), storey * STOREY, 0.0)
			if storey == 0 and bay == door_bay and style != Style.PLAIN:
				_add_door(foot, 1.1 if style == Style.HOME else 1.7)
			elif storey == 0 and style == Style.SHOP:
				_add_shop_window(foot, width / bays - 0.5)
			elif style == Style.HALL:
				_add_arched_window(foot)
			elif storey > 0 and style != Style.PLAIN and _has_balconies:
				_add_balcony(foot)
			else:
				_add_window(foot, style != Style.PLAIN)


func _add_door(foot: Vector3, width: float) -> void:
	_builder.arch(foot + Vector3.BACK * 0.08, Vector2(width + 0.4, 2.6), Palette.WHITE)
	_builder.arch(foot + Vector3.BACK * 0.11, Vector2(width, 2.4), _trim.darkened(0.2))
	_builder.panel(foot + Vector3(0.0, 1.2, 0.13), Vector2(0.04, 2.4), _trim.darkened(0.5))


func _add_shop_window(foot: Vector3, width: float) -> void:
	_builder.box(foot + Vector3.UP * 1.3, Vector3(width + 0.24, 2.6, 0.18), _trim)
	for side: float in [-1.0, 1.0]:
		var center: Vector3 = foot + Vector3(side * width / 4.0, 1.55, 0.12)
		_builder.panel(center, Vector2(width / 2.0 - 0.08, 1.7), SHOP_GLASS)


func _add_arched_window(foot: Vector3) -> void:
	_builder.arch(foot + Vector3(0.0, 0.85, 0.03), Vector2(1.6, 1.95), Palette.WHITE)
	_builder.arch(foot + Vector3(0.0, 1.0, 0.06), Vector2(1.3, 1.65), Palette.GLASS)
	_builder.panel(foot + Vector3(0.0, 1.8, 0.09), Vector2(0.07, 1.7), Palette.WHITE)
	_builder.panel(foot + Vector3(0.0, 1.95, 0.09), Vector2(1.3, 0.07), Palette.WHITE)


func _add_window(foot: Vector3, is_in_front: bool) -> void:
	_add_casement(foot + Vector3.UP * 1.7, 1.2)
	if is_in_front and _builder.random.randf() < 0.45:
		_builder.box(foot + Vector3(0.0, 0.95, 0.14), Vector3(1.0, 0.2, 0.28), POT)
		var bloom: Color = BLOOMS[_builder.random.randi() % BLOOMS.size()]
		_builder.blob(foot + Vector3(0.0, 1.12, 0.18), Vector3(0.55, 0.2, 0.2), 5, bloom)


func _add_balcony(foot: Vector3) -> void:
	_add_casement(foot + Vector3.UP * 1.35, 1.9)
	_builder.box(foot + Vector3(0.0, 0.24, 0.3), Vector3(1.8, 0.12, 0.6), Palette.WHITE)
	_builder.box(foot + Vector3(0.0, 1.15, 0.56), Vector3(1.75, 0.05, 0.05), Palette.IRON)
	for side: float in [-0.85, 0.85]:
		_builder.box(foot + Vector3(side, 1.15, 0.27), Vector3(0.05, 0.05, 0.54), Palette.IRON)
	for i: int in 8:
		var center: Vector3 = foot + Vector3(lerpf(-0.85, 0.85, i / 7.0), 0.72, 0.56)
		_builder.panel(center, Vector2(0.04, 0.84), Palette.IRON)


func _add_casement(center: Vector3, height: float) -> void:
	_builder.panel(center + Vector3.BACK * 0.03, Vector2(1.05, height + 0.24), Palette.WHITE)
	for side: float in [-1.0, 1.0]:
		_builder.panel(
			center + Vector3(side * 0.21, 0.0, 0.06), Vector2(0.37, height), Palette.GLASS
		)
		_builder.panel(center + Vector3(side * 0.7, 0.0, 0.06), Vector2(0.42, height + 0.1), _trim)
