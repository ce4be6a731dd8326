extends Node3D
## Two marches meet and merge. Then it begins again.

const MEETING: Vector3 = Vector3(-4.0, 0.0, 0.0)
const END: Vector3 = Vector3(36.0, 0.0, 0.0)
## Metres from the meeting point at which the first to come merges with the other.
const NEAR: float = 4.0

var _groups: Array[int] = []

@onready var _crowd: CrowdManager = $CrowdManager


func _ready() -> void:
	_crowd.started.connect(_set_out)
	_crowd.agent_arrived.connect(_on_arrived)


func _set_out() -> void:
	_groups.clear()
	for troop: Troop in $Troops.get_children():
		_groups.append(troop.muster(_crowd))
		_crowd.send([_crowd.get_group_members(_groups[-1])[0]], MEETING, NEAR)


func _on_arrived(_leader: int) -> void:
	if _groups.size() == 1:
		_crowd.restart()
		return
	_groups = [_crowd.merge_groups(_groups[0], _groups[1])]
	_crowd.send([_crowd.get_group_members(_groups[0])[0]], END)
