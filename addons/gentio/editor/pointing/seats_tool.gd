@tool
extends "tool.gd"
# Places a block of seats: under the zone where people sit that is clicked, or else with a new one.

var _settings := {}


func _init(its_title := "", settings := {}) -> void:
	title = its_title
	_settings = settings


func outline(from: Vector3, to: Vector3) -> PackedVector3Array:
	return ring(from, _radius(), to)


func use(from: Vector3, to: Vector3) -> bool:
	var zone := zone_at(from)
	var seats := CrowdSeats.new()
	seats.name = "Seats"
	seats.builds_stand = true
	for property: StringName in _settings:
		seats.set(property, _settings[property])
	if zone and zone.activity == LcpZone.ACTIVITY_SIT and Edits.is_editable(zone):
		seats.transform = zone.global_transform.affine_inverse() * facing(from, to)
		var history := Edits.begin("Add " + title)
		Edits.add(zone, seats)
		history.commit_action()
	else:
		zone = context.tables.make_zone(context.manager, LcpZone.PRESET_STAGE)
		zone.name = title.to_pascal_case()
		zone.activity = LcpZone.ACTIVITY_SIT
		zone.radius = _radius()
		zone.transform = facing(from, to)
		zone.add_child(seats)
		context.add_nodes(context.manager, [zone], "Add " + title)
	Edits.select(seats)
	return false


# Of a circle round the block.
func _radius() -> float:
	return ceilf(Vector2(0.7 * _settings.columns, 1.1 * _settings.rows).length() / 2 + 1)
