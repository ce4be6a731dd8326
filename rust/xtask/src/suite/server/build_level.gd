extends SceneTree
## Writes a level that has no collider, and whose ground depends on its meshes and their materials.


func _initialize() -> void:
	var level: Node3D = Node3D.new()
	level.name = "Level"
	level.set_script(load("res://report.gd"))
	var road: StandardMaterial3D = StandardMaterial3D.new()
	road.resource_name = "road"
	road.albedo_texture = ImageTexture.create_from_image(
		Image.create(8, 8, false, Image.FORMAT_RGB8)
	)
	var sheet: StandardMaterial3D = StandardMaterial3D.new()
	sheet.cull_mode = BaseMaterial3D.CULL_DISABLED
	ResourceSaver.save(sheet, "res://sheet.tres")
	ResourceSaver.save(_solid(CylinderMesh.new(), null), "res://pillar.res")
	var ground: PlaneMesh = PlaneMesh.new()
	ground.size = Vector2(30, 30)
	ground.flip_faces = true
	ground.material = load("res://sheet.tres")
	_add(level, "Floor", ground, Vector3.ZERO)
	var slab: BoxMesh = BoxMesh.new()
	slab.size = Vector3(6, 0.2, 20)
	_add(level, "Road", _solid(slab, road), Vector3.ZERO)
	for z: int in range(-12, 12, 2):
		_add(level, "Pillar", load("res://pillar.res"), Vector3(6, 1, z))
	var crowd: CrowdManager = CrowdManager.new()
	crowd.name = "Crowd"
	crowd.population = 200
	crowd.playing = false
	crowd.lod_uses_cameras = false
	crowd.ground_costs = {road = 6.0}
	level.add_child(crowd)
	crowd.owner = level
	var scene: PackedScene = PackedScene.new()
	scene.pack(level)
	level.free()
	quit(ResourceSaver.save(scene, "res://level.tscn"))


func _solid(shape: Mesh, material: Material) -> ArrayMesh:
	var tool: SurfaceTool = SurfaceTool.new()
	tool.create_from(shape, 0)
	tool.set_material(material)
	return tool.commit()


func _add(level: Node, title: String, mesh: Mesh, at: Vector3) -> void:
	var node: MeshInstance3D = MeshInstance3D.new()
	node.name = title
	node.mesh = mesh
	node.position = at
	level.add_child(node, true)
	node.owner = level
