extends Node3D
## Answers as the addon Terrain3D does: a slope along x, in regions of 32 m, with no collider.

const RISE := 0.1

var collision_layer := 1
var region_size := 16
var vertex_spacing := 2.0
var data := self
var locations: Array[Vector2i] = [Vector2i(-1, 0), Vector2i(0, 0)]


func get_region_locations() -> Array[Vector2i]:
	return locations


func get_height_range() -> Vector2:
	return Vector2(-1, 1) * RISE * region_size * vertex_spacing


func generate_nav_mesh_source_geometry(box: AABB, is_painted_only := true) -> PackedVector3Array:
	var corners := PackedVector3Array()
	var first := Vector3i((box.position / vertex_spacing).ceil())
	var last := Vector3i((box.end / vertex_spacing).floor())
	for z in range(first.z, first.z if is_painted_only else last.z + 1):
		for x in range(first.x, last.x + 1):
			for step: Array in [[0, 0], [1, 1], [0, 1], [0, 0], [1, 0], [1, 1]]:
				var along: float = x + step[0]
				corners.append(Vector3(along, along * RISE, z + step[1]) * vertex_spacing)
	return corners
