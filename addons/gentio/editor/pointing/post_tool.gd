@tool
extends "tool.gd"
# Places a post. For a patrol, each further click adds a point to its path.

var _is_patrol := false
var _path: Path3D


func _init(is_patrol := false) -> void:
	title = "Patrol" if is_patrol else "Post"
	_is_patrol = is_patrol


func begin() -> void:
	_path = null


func hint() -> String:
	return "Click its points in order. Esc ends." if _is_patrol else super()


func outline(from: Vector3, to: Vector3) -> PackedVector3Array:
	if not Edits.is_live(_path) or not _path.curve or _path.curve.point_count == 0:
		return super(from, to)
	return [_path.to_global(_path.curve.get_point_position(_path.curve.point_count - 1)), to]


func use(from: Vector3, to: Vector3) -> bool:
	if Edits.is_live(_path) and _path.curve:
		var longer: Curve3D = _path.curve.duplicate()
		longer.add_point(_path.to_local(to))
		Edits.change("Add Patrol Point", _path, {curve = longer})
		return true
	var post := CrowdPost.new()
	post.name = title
	post.transform = facing(from, to)
	if _is_patrol:
		_path = Path3D.new()
		_path.name = "Path"
		_path.curve = Curve3D.new()
		_path.curve.add_point(Vector3.ZERO)
		post.add_child(_path)
	context.add_nodes(context.manager, [post], "Add " + title)
	return _is_patrol
