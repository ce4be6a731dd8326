@tool
class_name Piece
extends Node3D
## A part of the town that builds one mesh, and simple colliders, from its properties.
##
## What it builds is not saved with the scene. The mesh is in the group
## [code]gentio_passable[/code], so the crowd's ground is baked from the colliders alone.

const PAINT: Material = preload("res://materials/paint.tres")
const LOOKS_NAME: String = "BuiltLooks"
const BODY_NAME: String = "BuiltBody"

var _is_stale: bool = false


func _ready() -> void:
	_rebuild()


## Override to add the piece's shapes and colliders.
func _build(_builder: MeshBuilder) -> void:
	pass


## Override to finish the mesh, for example with another material.
func _dress(_looks: MeshInstance3D) -> void:
	pass


## Setters call this. Several changes in one frame cost one rebuild.
func _queue_rebuild() -> void:
	if is_node_ready() and not _is_stale:
		_is_stale = true
		_rebuild.call_deferred()


func _add_collider(center: Vector3, shape: Shape3D) -> void:
	if not has_node(BODY_NAME):
		var body: StaticBody3D = StaticBody3D.new()
		body.name = BODY_NAME
		add_child(body)
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.shape = shape
	collider.position = center
	get_node(BODY_NAME).add_child(collider)


## Adds a box collider that stands on [param foot].
func _add_block(size: Vector3, foot: Vector3 = Vector3.ZERO) -> void:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = size
	_add_collider(foot + Vector3.UP * size.y / 2.0, shape)


## Adds an upright cylinder collider that stands on [param foot].
func _add_post(radius: float, height: float, foot: Vector3 = Vector3.ZERO) -> void:
	var shape: CylinderShape3D = CylinderShape3D.new()
	shape.radius = radius
	shape.height = height
	_add_collider(foot + Vector3.UP * height / 2.0, shape)


func _rebuild() -> void:
	_is_stale = false
	for built: String in [LOOKS_NAME, BODY_NAME]:
		if has_node(built):
			get_node(built).free()

	var builder: MeshBuilder = MeshBuilder.new()
	builder.random.seed = hash(position)
	_build(builder)
	var mesh: ArrayMesh = ArrayMesh.new()
	builder.commit(mesh, PAINT)

	var looks: MeshInstance3D = MeshInstance3D.new()
	looks.name = LOOKS_NAME
	looks.mesh = mesh
	looks.add_to_group(&"gentio_passable")
	_dress(looks)
	add_child(looks)
	# The editor picks only owned nodes by clicking, and saves only those that the scene's root owns.
	if owner != null:
		looks.owner = self
