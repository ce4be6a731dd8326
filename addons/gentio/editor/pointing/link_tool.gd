@tool
extends "tool.gd"
# Leads one zone, or a source, on to another zone. Drawing a link again takes it out.

const Look := preload("../look.gd")


func _init() -> void:
	title = "Link Zones"


func hint() -> String:
	return "Drag from a zone or a source to the next zone. The same again unlinks. Esc ends."


func outline(from: Vector3, to: Vector3) -> PackedVector3Array:
	var first := _start_at(from)
	var next := zone_at(to)
	if not first:
		return []
	return ring(first.global_position, 0.5, next.global_position if next else to)


func use(from: Vector3, to: Vector3) -> bool:
	var first := _start_at(from)
	var next := zone_at(to)
	if not first or not next or first == next:
		return true
	if not Edits.is_editable(first):
		Look.warn('"%s" is part of another scene. Turn on Editable Children for that.' % first.name)
	elif first is CrowdSource:
		Edits.change(title, first, {destination = null if first.destination == next else next})
	else:
		var zones: Array[LcpZone] = first.next_zones.duplicate()
		if next in zones:
			zones.erase(next)
		else:
			zones.append(next)
		Edits.change(title, first, {next_zones = zones})
	return true


func _start_at(point: Vector3) -> Node3D:
	var level: Node = context.tables.level_of(context.manager)
	for source: CrowdSource in level.find_children("", "CrowdSource", true, false):
		if source.to_local(point).length() < source.radius + 0.3:
			return source
	return zone_at(point)
