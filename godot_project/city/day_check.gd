extends Node
## Runs the city through one day, and fails if anyone is stuck, a seat is held twice or a place is
## over its capacity.

const STEP: float = 2.0
## Someone on their way who gets no further than these metres in these seconds is stuck.
const STUCK: float = 1.0
const STUCK_AFTER: float = 120.0
const ON_THE_WAY: Array[StringName] = [&"wandering", &"approaching", &"entering", &"sent"]

## Where each of those who are on their way last got to, and when.
var _points: Dictionary[int, Vector3] = {}
var _times: Dictionary[int, float] = {}

@onready var _crowd: CrowdManager = $Life/CrowdManager


func _ready() -> void:
	_crowd.playing = false
	await _crowd.started
	await get_tree().process_frame
	var zones: Array[Node] = $Life/Places.find_children("", "LcpZone")
	for step: int in int(_crowd.day_length / STEP):
		_crowd.advance(STEP)
		var fault: String = "".join(zones.map(_fault_of))
		if step % 5 == 0:
			fault += _find_stuck(step * STEP)
		if not fault.is_empty():
			Headless.fail("At %.2f h: %s" % [_crowd.time_of_day, fault])
			return
		if step % 60 == 0:
			var counts: Array = zones.map(
				func(zone: LcpZone) -> String:
					return "%s %d" % [zone.name, zone.get_visitors().size()]
			)
			print("%02d h: %s" % [_crowd.time_of_day, ", ".join(counts)])
	get_tree().quit()


func _fault_of(zone: LcpZone) -> String:
	var visitors: PackedVector3Array = _crowd.get_positions(zone.get_visitors())
	if zone.capacity > 0 and visitors.size() > zone.capacity:
		return "%s is over its capacity. " % zone.name
	if zone.activity == LcpZone.ACTIVITY_SIT:
		var seats: Array[Node] = zone.find_children("", "Marker3D")
		if visitors.size() > seats.size():
			return "%s has more sitters than seats. " % zone.name
		for seat: Marker3D in seats:
			var is_on_it: Callable = func(at: Vector3) -> bool:
				return ((at - seat.global_position) * Vector3(1, 0, 1)).length() < 0.1
			if Array(visitors).filter(is_on_it).size() > 1:
				return "%s of %s is held twice. " % [seat.name, zone.name]
	return ""


func _find_stuck(now: float) -> String:
	for id: int in _crowd.get_agent_ids():
		var person: Dictionary = _crowd.get_agent(id)
		var last: Vector3 = _points.get(id, Vector3.INF)
		if person.state not in ON_THE_WAY or last.distance_to(person.position) > STUCK:
			_points[id] = person.position
			_times[id] = now
		elif now - _times[id] > STUCK_AFTER:
			return "%d is stuck at %s, %s." % [id, person.position, person.state]
	return ""
