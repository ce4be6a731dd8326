class_name Census
extends RefCounted
## Each place's visitors at one moment, counted by role.

var roles: PackedStringArray
## From a place's name to its counts, in the order of [member roles].
var visitors: Dictionary[String, PackedInt32Array] = {}


## Counts at the [LcpZone] children of [param places], each with those nested in it.
func _init(crowd: CrowdManager, places: Node) -> void:
	roles = crowd.get_role_names()
	for zone: LcpZone in places.find_children("*", "LcpZone", false, false):
		var counts: PackedInt32Array = []
		counts.resize(roles.size())
		for part: LcpZone in [zone] + zone.find_children("*", "LcpZone", true, false):
			for id: int in part.get_visitors():
				counts[roles.find(crowd.get_agent(id).role)] += 1
		visitors[zone.name.capitalize()] = counts


func total(place: String) -> int:
	var sum: int = 0
	for count: int in visitors[place]:
		sum += count
	return sum
