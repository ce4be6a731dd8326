extends Node
## Lets a minute pass in the example scene, and says whether its people gathered and are drawn.

@onready var _crowd: CrowdManager = $Square/Crowd


func _ready() -> void:
	_crowd.start_failed.connect(func(reason: String) -> void: _end([reason]))
	await _crowd.started
	_crowd.advance(60.0)
	for frame: int in 3:
		await get_tree().process_frame
	_end(_faults())


func _faults() -> PackedStringArray:
	var faults: PackedStringArray = []
	if _crowd.get_agent_count() != _crowd.population:
		faults.append("there are %d people" % _crowd.get_agent_count())
	for zone: LcpZone in find_children("", "LcpZone", true, false):
		if zone.get_visitors().is_empty():
			faults.append("nobody is at " + zone.name)
	var drawn: int = 0
	for layer: MultiMeshInstance3D in _crowd.find_children("", "MultiMeshInstance3D", true, false):
		drawn += layer.multimesh.visible_instance_count if layer.multimesh else 0
	if drawn < _crowd.population / 2.0:
		faults.append("only %d are drawn" % drawn)
	if _crowd.load_state(_crowd.save_state()) != OK:
		faults.append("its save does not load")
	return faults


func _end(faults: PackedStringArray) -> void:
	print("ok square" if faults.is_empty() else "FAIL square: " + ", ".join(faults))
	print("done")
	get_tree().quit()
