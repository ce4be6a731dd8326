extends Node3D
## Answers as the addon Terrain3D does: a slope along x, in regions of 32 m, with no collider.

const RISE := 0.1
const HOLE := 4

var collision_layer := 1
var region_size := 16
var vertex_spacing := 2.0
var data := self
var locations: Array[Vector2i] = [Vector2i(-1, 0), Vector2i(0, 0)]
var holes: Array[Vector2i] = []


func get_region_locations() -> Array[Vector2i]:
	return locations


func get_region(location: Vector2i) -> Region:
	var heights := PackedFloat32Array()
	var controls := PackedInt32Array()
	for z in region_size:
		for x in region_size:
			var at := location * region_size + Vector2i(x, z)
			heights.append(at.x * vertex_spacing * RISE)
			controls.append(1 | (HOLE if at in holes else 0))
	var region := Region.new()
	region.height_map = map_of(heights.to_byte_array())
	region.control_map = map_of(controls.to_byte_array())
	return region


func generate_nav_mesh_source_geometry(_box: AABB) -> PackedVector3Array:
	return []


func map_of(bytes: PackedByteArray) -> Image:
	return Image.create_from_data(region_size, region_size, false, Image.FORMAT_RF, bytes)


class Region:
	var height_map: Image
	var control_map: Image
