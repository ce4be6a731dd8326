class_name Troop
extends Node3D
## People of the role with this node's name, who start scattered round it and form a group.

@export_enum("Loose", "Square", "Circle", "Delta", "Ovoid") var formation: int = 0
@export_range(1, 2000) var count: int = 60


## Returns the group.
func muster(crowd: CrowdManager) -> int:
	var points: PackedVector3Array = []
	for i: int in count:
		points.append(global_position + Vector3(0.7 * sqrt(i), 0, 0).rotated(Vector3.UP, 2.4 * i))
	return crowd.form_group(crowd.spawn(name, points), formation)
