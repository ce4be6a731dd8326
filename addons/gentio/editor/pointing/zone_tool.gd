@tool
extends "tool.gd"
# Places a zone of one preset.

var _preset := 0
var _radius := 0.0


func _init(its_title := "", preset := 0) -> void:
	title = its_title
	_preset = preset


func begin() -> void:
	var zone: LcpZone = context.tables.make_zone(context.manager, _preset)
	_radius = zone.radius
	zone.free()


func outline(from: Vector3, to: Vector3) -> PackedVector3Array:
	return ring(from, _radius, to)


func use(from: Vector3, to: Vector3) -> bool:
	var zone: LcpZone = context.tables.make_zone(context.manager, _preset)
	zone.transform = facing(from, to)
	if zone.activity == LcpZone.ACTIVITY_WATCH and from != to:
		var focus := Marker3D.new()
		focus.name = "Focus"
		focus.position = zone.transform.affine_inverse() * to
		zone.add_child(focus)
	context.add_nodes(context.manager, [zone], "Add " + title)
	return false
