extends Node3D
## Marches each troop to and fro.

const END: float = 33.0

@onready var _crowd: CrowdManager = $CrowdManager


func _ready() -> void:
	_crowd.agent_arrived.connect(_turn_about)
	await _crowd.started
	for troop: Troop in $Troops.get_children():
		var leader: int = _crowd.get_group_members(troop.muster(_crowd))[0]
		_crowd.send([leader], Vector3(END, 0.0, troop.position.z))


func _turn_about(leader: int) -> void:
	_crowd.send([leader], _crowd.get_positions([leader])[0] * Vector3(-1.0, 1.0, 1.0))
