extends Node3D
## Prints the crowd's hash after a while, and what is left of the level's looks.

@onready var _crowd: CrowdManager = $Crowd


func _ready() -> void:
	_crowd.start_failed.connect(func(_reason: String) -> void: get_tree().quit())
	await _crowd.started
	_crowd.send(_crowd.get_agent_ids().slice(0, 50), Vector3(12, 0, 0), 3.0)
	_crowd.advance(20.0)
	print("hash ", _crowd.get_state_hash())
	var road: StandardMaterial3D = ($Road as MeshInstance3D).get_active_material(0)
	var pillar: ArrayMesh = ($Pillar as MeshInstance3D).mesh
	var has_normals: bool = pillar.surface_get_format(0) & Mesh.ARRAY_FORMAT_NORMAL != 0
	print("looks ", road.albedo_texture is ImageTexture, " ", has_normals)
	get_tree().quit()
