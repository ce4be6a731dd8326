@tool
extends "tool.gd"
# Places a source.

# People a second that one gate keeps up with.
const GATE_RATE := 0.3


func _init() -> void:
	title = "Source"


func hint() -> String:
	return "Click to place it, or drag to the zone that its people go to. Esc cancels."


func outline(from: Vector3, to: Vector3) -> PackedVector3Array:
	return ring(from, 1, to)


func use(from: Vector3, to: Vector3) -> bool:
	var source := CrowdSource.new()
	source.name = title
	source.position = from
	source.destination = zone_at(to) if from != to else null
	if source.destination and source.destination.activity == LcpZone.ACTIVITY_QUEUE:
		source.rate = GATE_RATE
	context.add_nodes(context.manager, [source], "Add Source")
	return false
