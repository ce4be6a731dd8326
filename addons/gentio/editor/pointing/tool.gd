@tool
extends RefCounted
# Something that is done by pointing at the level. A drag goes `from` one point of the ground `to`
# another, and for a click the two are the same.

const Context := preload("../context.gd")
const Edits := preload("../edits.gd")

const SEGMENTS := 48

var title := ""
var context: Context


func begin() -> void:
	pass


func hint() -> String:
	return "Click to place it, or drag the way that it faces. Shift places more, and Esc cancels."


# The line that shows what it would do.
func outline(from: Vector3, to: Vector3) -> PackedVector3Array:
	return ring(from, 0.5, to)


# Returns whether the tool stays in hand.
func use(_from: Vector3, _to: Vector3) -> bool:
	return false


# With a line to `toward`.
static func ring(centre: Vector3, radius: float, toward := centre) -> PackedVector3Array:
	var points := PackedVector3Array()
	for step in SEGMENTS + 1:
		var way := facing(centre, toward).basis * Vector3.FORWARD
		points.append(centre + way.rotated(Vector3.UP, TAU * step / SEGMENTS) * radius)
	if toward != centre:
		points.append(toward)
	return points


# At `from`, with its -Z towards `to` in steps of 15°.
static func facing(from: Vector3, to: Vector3) -> Transform3D:
	var yaw := snappedf(atan2(from.x - to.x, from.z - to.z), PI / 12)
	return Transform3D(Basis(Vector3.UP, yaw), from)


# The smallest that holds `point`.
func zone_at(point: Vector3) -> LcpZone:
	var best: LcpZone
	var least := INF
	for zone: LcpZone in context.tables.zones_of(context.manager):
		var reach := zone.size / 2 if zone.shape == LcpZone.SHAPE_BOX else Vector3.ONE * zone.radius
		var local := (zone.to_local(point) / (reach + Vector3.ONE * 0.3)).abs()
		var is_box := zone.shape == LcpZone.SHAPE_BOX
		var out := maxf(local.x, local.z) if is_box else Vector2(local.x, local.z).length()
		var rank := reach.x * reach.z + absf(point.y - zone.global_position.y)
		if out <= 1 and rank < least:
			best = zone
			least = rank
	return best
