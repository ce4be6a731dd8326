@tool
class_name MeshBuilder
extends RefCounted
## Collects flat-shaded, vertex-coloured shapes into one surface, which is one draw call.

## Applied to every shape as it is added.
var transform: Transform3D = Transform3D.IDENTITY
## The source of small irregularities. Seed it, and they repeat.
var random: RandomNumberGenerator = RandomNumberGenerator.new()

var _vertices: PackedVector3Array = []
var _normals: PackedVector3Array = []
var _colors: PackedColorArray = []


## A flat convex face, whose points run anticlockwise as seen from the front.
func face(points: PackedVector3Array, color: Color) -> void:
	var placed: PackedVector3Array = transform * points
	for i: int in range(1, placed.size() - 1):
		var normal: Vector3 = (placed[i] - placed[0]).cross(placed[i + 1] - placed[0])
		if normal.is_zero_approx():
			continue
		normal = normal.normalized()
		_vertices.append_array([placed[0], placed[i + 1], placed[i]])
		_normals.append_array([normal, normal, normal])
		_colors.append_array([color, color, color])


## A face that shows from both sides.
func sheet(points: PackedVector3Array, color: Color) -> void:
	face(points, color)
	var back: PackedVector3Array = points.duplicate()
	back.reverse()
	face(back, color)


## An upright rectangle that looks towards +z.
func panel(center: Vector3, size: Vector2, color: Color) -> void:
	var x: Vector3 = Vector3.RIGHT * size.x / 2.0
	var y: Vector3 = Vector3.UP * size.y / 2.0
	face([center - x - y, center + x - y, center + x + y, center - x + y], color)


## A round-headed panel that stands on [param foot] and looks towards +z.
func arch(foot: Vector3, size: Vector2, color: Color) -> void:
	var radius: float = size.x / 2.0
	var points: PackedVector3Array = [foot + Vector3.LEFT * radius, foot + Vector3.RIGHT * radius]
	for i: int in 7:
		var rim: Vector2 = Vector2.from_angle(PI * i / 6.0) * radius
		points.append(foot + Vector3(rim.x, rim.y + size.y - radius, 0.0))
	face(points, color)


func box(center: Vector3, size: Vector3, color: Color) -> void:
	_cuboid(center, Basis.from_scale(size / 2.0), color)


## A bar of square section between two points.
func beam(from: Vector3, to: Vector3, thickness: float, color: Color) -> void:
	var along: Vector3 = (to - from) / 2.0
	var side: Vector3 = Vector3.UP.cross(along)
	side = Vector3.RIGHT if side.is_zero_approx() else side.normalized()
	var up: Vector3 = along.cross(side).normalized()
	_cuboid(from + along, Basis(side * thickness / 2.0, up * thickness / 2.0, along), color)


## Turns a profile of (radius, height) points, lowest first, round the vertical.
func lathe(foot: Vector3, profile: PackedVector2Array, sides: int, color: Color) -> void:
	var rings: Array[PackedVector3Array] = []
	for point: Vector2 in profile:
		var ring: PackedVector3Array = []
		for i: int in sides:
			ring.append(foot + Vector3(point.x, point.y, 0.0).rotated(Vector3.UP, TAU * i / sides))
		rings.append(ring)
	skin(rings, color)


## A faceted, slightly lumpy ellipsoid, lighter towards the top.
func blob(center: Vector3, radii: Vector3, sides: int, color: Color) -> void:
	var bands: int = maxi(3, sides - 3)
	var turn: float = random.randf() * TAU
	var below: PackedVector3Array = []
	for band: int in bands + 1:
		var profile: Vector2 = Vector2.from_angle(PI * band / bands - PI / 2.0)
		var is_pole: bool = band == 0 or band == bands
		var ring: PackedVector3Array = []
		for i: int in sides:
			var angle: float = turn + TAU * (i + band / 2.0) / sides
			var point: Vector3 = Vector3(profile.x, profile.y, 0.0).rotated(Vector3.UP, angle)
			var swell: float = 0.92 if is_pole else random.randf_range(0.9, 1.1)
			ring.append(center + point * radii * swell)
		if band > 0:
			skin([below, ring], color.darkened(0.16 * (bands - band) / bands))
		below = ring


## Joins rings of equal length, lowest first, that run anticlockwise as seen from above.
func skin(rings: Array[PackedVector3Array], color: Color) -> void:
	for level: int in rings.size() - 1:
		var low: PackedVector3Array = rings[level]
		var high: PackedVector3Array = rings[level + 1]
		for i: int in low.size():
			face([low[i - 1], low[i], high[i]], color)
			face([low[i - 1], high[i], high[i - 1]], color)


## The colour, a little lighter or darker at random.
func vary(color: Color, amount: float) -> Color:
	return Color(color * (1.0 + random.randf_range(-amount, amount)), 1.0)


## Adds what was collected to [param mesh] as a surface.
func commit(mesh: ArrayMesh, material: Material) -> void:
	if _vertices.is_empty():
		return
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _vertices
	arrays[Mesh.ARRAY_NORMAL] = _normals
	arrays[Mesh.ARRAY_COLOR] = _colors
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(mesh.get_surface_count() - 1, material)


func _cuboid(center: Vector3, half: Basis, color: Color) -> void:
	for axis: int in 3:
		for side: float in [-1.0, 1.0]:
			var middle: Vector3 = center + half[axis] * side
			var u: Vector3 = half[(axis + 1) % 3] * side
			var v: Vector3 = half[(axis + 2) % 3]
			face([middle - u - v, middle + u - v, middle + u + v, middle - u + v], color)
