extends Node3D
## Notes what the crowd calls on it.

var calls := []


func _on_promoted(crowd: CrowdManager, id: int) -> void:
	calls.append([id, crowd.get_agent(id).height])


func _on_demoted() -> void:
	calls.append("demoted")
