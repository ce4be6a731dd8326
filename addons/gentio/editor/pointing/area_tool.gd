@tool
extends "tool.gd"
# Draws an area.

# Metres.
const CLICKED := 4.0
const LEAST := 0.5

var _settings := {}


func _init(its_title := "", settings := {}) -> void:
	title = its_title
	_settings = settings


func hint() -> String:
	var way := ", the way that people walk" if _settings.has("one_way") else ""
	return "Drag from corner to corner%s. Shift draws more, and Esc cancels." % way


func outline(from: Vector3, to: Vector3) -> PackedVector3Array:
	var points := PackedVector3Array()
	for corner: Vector2 in [
		Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1), -Vector2.ONE
	]:
		points.append(from.lerp(to, 0.5) + Vector3(corner.x, 0, corner.y) * _size(from, to) / 2)
	return points


func use(from: Vector3, to: Vector3) -> bool:
	var area := CrowdArea.new()
	area.name = title.to_pascal_case()
	for property: StringName in _settings:
		area.set(property, _settings[property])
	var along := (to - from) * Vector3(1, 0, 1)
	along[Vector3.AXIS_Z if absf(along.x) > absf(along.z) else Vector3.AXIS_X] = 0
	var middle := from.lerp(to, 0.5)
	area.transform = facing(middle, middle + along if area.one_way else middle)
	area.size = (area.basis.inverse() * _size(from, to)).abs().snappedf(0.1)
	context.add_nodes(context.manager, [area], "Add " + title)
	return false


func _size(from: Vector3, to: Vector3) -> Vector3:
	var size := (to - from).abs().maxf(LEAST) if from != to else Vector3.ONE * CLICKED
	return Vector3(size.x, absf(to.y - from.y) + 2, size.z)
