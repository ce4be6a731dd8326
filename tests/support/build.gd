@tool
## Pieces of test levels. A `Rect2` is x and z, and an `AABB` a solid block.


static func made(object: Object, properties: Dictionary) -> Object:
	for property: String in properties:
		assert(property in object, "%s has no %s" % [object.get_class(), property])
		object.set(property, properties[property])
	return object


## A level region whose edges are the walls.
static func region(area: Rect2, height := 0.0) -> NavigationRegion3D:
	var mesh := NavigationMesh.new()
	mesh.agent_radius = 0.0
	mesh.vertices = [
		Vector3(area.position.x, height, area.position.y),
		Vector3(area.end.x, height, area.position.y),
		Vector3(area.end.x, height, area.end.y),
		Vector3(area.position.x, height, area.end.y),
	]
	mesh.add_polygon([0, 1, 2, 3])
	return made(NavigationRegion3D.new(), {navigation_mesh = mesh})


static func plaza(reach := 20.0, height := 0.0) -> NavigationRegion3D:
	return region(Rect2(-reach, -reach, 2 * reach, 2 * reach), height)


## A solid floor whose top is at height 0.
static func slab(reach := 10.0) -> StaticBody3D:
	return collider(AABB(Vector3(-reach, -0.5, -reach), Vector3(2 * reach, 0.5, 2 * reach)))


static func collider(block: AABB, body: PhysicsBody3D = null) -> PhysicsBody3D:
	body = body if body else StaticBody3D.new()
	var shape := made(BoxShape3D.new(), {size = block.size})
	body.add_child(made(CollisionShape3D.new(), {shape = shape}))
	return made(body, {position = block.get_center()})


static func mesh(block: AABB) -> MeshInstance3D:
	var box := made(BoxMesh.new(), {size = block.size})
	return made(MeshInstance3D.new(), {mesh = box, position = block.get_center()})


static func csg(block: AABB) -> CSGBox3D:
	return made(CSGBox3D.new(), {size = block.size, position = block.get_center()})


static func multimesh(block: AABB) -> MultiMeshInstance3D:
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.mesh = BoxMesh.new()
	many.instance_count = 1
	var size := block.size
	var at := block.get_center()
	many.buffer = [size.x, 0, 0, at.x, 0, size.y, 0, at.y, 0, 0, size.z, at.z]
	return made(MultiMeshInstance3D.new(), {multimesh = many})


## One cell, whose item is a mesh or else only a shape.
static func grid_map(block: AABB, is_drawn := true) -> GridMap:
	var library := MeshLibrary.new()
	library.create_item(0)
	if is_drawn:
		library.set_item_mesh(0, made(BoxMesh.new(), {size = block.size}))
	else:
		library.set_item_shapes(0, [made(BoxShape3D.new(), {size = block.size}), Transform3D()])
	var map: GridMap = made(GridMap.new(), {mesh_library = library})
	map.set_cell_item(Vector3i.ZERO, 0)
	map.position = block.get_center() - map.map_to_local(Vector3i.ZERO)
	return map


static func link(from: Vector3, to: Vector3) -> NavigationLink3D:
	return made(NavigationLink3D.new(), {start_position = from, end_position = to})
