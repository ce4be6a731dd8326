class_name Trial
extends RefCounted
## One run of an experiment. It moves the crowd on, and notes when people cross their finish lines.

var ids: PackedInt64Array = []
var seconds: float = 0.0
## The times of arrival, earliest first.
var arrivals: PackedFloat64Array = []

var _crowd: CrowdManager
## From the id of someone who has yet to arrive to their finish line.
var _finishes: Dictionary[int, Plane] = {}


## [param crowd] has started, and [param parties] is the parent of the [Party] nodes.
func _init(crowd: CrowdManager, parties: Node) -> void:
	_crowd = crowd
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = crowd.random_seed
	for party: Party in parties.get_children():
		for id: int in party.set_out(crowd, random):
			ids.append(id)
			_finishes[id] = party.get_finish()


func advance(step: float) -> void:
	_crowd.advance(step)
	seconds += step
	var walking: PackedInt64Array = PackedInt64Array(_finishes.keys())
	var positions: PackedVector3Array = _crowd.get_positions(walking)
	for i: int in walking.size():
		if _finishes[walking[i]].is_point_over(positions[i]):
			_finishes.erase(walking[i])
			arrivals.append(seconds)


func is_over() -> bool:
	return _finishes.is_empty()


## Such as "first 19.2 s, last 71.0 s". A time that is still to come is a dash.
func describe_times() -> String:
	if arrivals.is_empty():
		return "first –, last –"
	return "first %.1f s, last %s" % [arrivals[0], "%.1f s" % arrivals[-1] if is_over() else "–"]
