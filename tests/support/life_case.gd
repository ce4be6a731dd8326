extends "res://support/case.gd"
## The base of the cases that watch people live.


## `count` points on a lattice that fills `area`.
func lattice(area: Rect2, count: int, height := 0.0) -> PackedVector3Array:
	var columns := ceili(sqrt(count * area.size.x / area.size.y))
	var pitch := area.size / Vector2(columns, ceili(float(count) / columns))
	var points := PackedVector3Array()
	for i in count:
		var cell := Vector2(i % columns + 0.5, floori(float(i) / columns) + 0.5)
		var point := area.position + pitch * cell
		points.append(Vector3(point.x, height, point.y))
	return points


## Two rooms of 20 m on either side of x = 0, and a door at each of `doors` along z.
func add_rooms(width: float, doors := [0.0]) -> void:
	add(Build.region(Rect2(-20, -10, 19.7, 20)))
	add(Build.region(Rect2(0.3, -10, 19.7, 20)))
	for z: float in doors:
		add(Build.region(Rect2(-0.3, z - width / 2, 0.6, width)))


func add_exit(at: Vector3, properties := {}) -> LcpZone:
	return add_zone(at, {}, properties.merged({activity = LcpZone.ACTIVITY_EXIT, radius = 1.5}))


func add_outline(at: Vector3, size: Vector2) -> NavigationObstacle3D:
	var corners := PackedVector3Array()
	for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
		corners.append(Vector3(corner.x * size.x, 0, corner.y * size.y) / 2)
	return add(NavigationObstacle3D.new(), {position = at, vertices = corners})


func with_state(crowd: CrowdManager, state: StringName) -> Array:
	var is_it := func(id: int) -> bool: return crowd.get_agent(id).state == state
	return Array(crowd.get_agent_ids()).filter(is_it)


func count_where(points: PackedVector3Array, holds: Callable) -> int:
	return Array(points).filter(holds).size()


func mean(values: Array) -> float:
	return values.reduce(func(sum: float, it: float) -> float: return sum + it, 0.0) / values.size()


func median(values: Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


func middle(points: PackedVector3Array) -> Vector3:
	return (
		Array(points).reduce(func(a: Vector3, b: Vector3) -> Vector3: return a + b) / points.size()
	)


## Metres from the middle of `points` to the furthest.
func spread(points: PackedVector3Array) -> float:
	return Array(points).map(middle(points).distance_to).max()


## The members of each group, the leader first.
func groups_of(crowd: CrowdManager) -> Array[PackedInt64Array]:
	var found := {}
	for id in crowd.get_agent_ids():
		found[crowd.get_agent(id).group] = true
	found.erase(-1)
	var groups: Array[PackedInt64Array] = []
	groups.assign(found.keys().map(crowd.get_group_members))
	return groups


## Advances until `holds`, and returns the seconds that it took, or INF.
func time_until(crowd: CrowdManager, holds: Callable, limit: float, step := 0.2) -> float:
	for turn in int(limit / step):
		if holds.call():
			return turn * step
		crowd.advance(step)
	return INF


## Frees all that is in the level.
func clear() -> void:
	for node in level.get_children():
		node.free()


## Frees `node`.
func scene_of(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene
