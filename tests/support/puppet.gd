@tool
## A model to bake: a red box 2 tall on two blue legs, with a green nose. It faces +Z.

const STRIDE := 1.6
## The part of the walk for which a foot is down.
const DUTY := 0.6
const KEYS := 20


## `root_motion` is how many strides the walk carries it forward.
static func of_nodes(root_motion := 0.0, walk := "Walk") -> Node3D:
	var model := Node3D.new()
	model.name = "Puppet"
	var body := _add(model, Node3D.new(), "Body")
	_add(body, _box(Vector3(0.6, 1.2, 0.3), Vector3(0, 1.4, 0), Color.RED), "Trunk")
	_add(body, _box(Vector3(0.2, 0.2, 0.2), Vector3(0, 1.7, 0.25), Color.GREEN), "Nose")
	for side in 2:
		var leg := _add(body, Node3D.new(), "Limb%d" % side)
		_add(leg, _box(Vector3(0.2, 0.9, 0.2), Vector3(0.2 - 0.4 * side, 0.45, 0), Color.BLUE), "Box")
	_animate(model, {walk: _walk(["Body/Limb0", "Body/Limb1"], root_motion), "Spin": _spin()})
	return model


## The same with skinned legs, and a sword that reaches into the ground.
static func of_bones() -> Node3D:
	var model := of_nodes()
	var skeleton: Skeleton3D = _add(model, Skeleton3D.new(), "Skeleton")
	for side in 2:
		var rigid: MeshInstance3D = model.get_node("Body/Limb%d/Box" % side)
		var tool := SurfaceTool.new()
		tool.begin(Mesh.PRIMITIVE_TRIANGLES)
		tool.set_bones([skeleton.add_bone("limb%d" % side), 0, 0, 0])
		tool.set_weights([1, 0, 0, 0])
		for corner in rigid.mesh.get_faces():
			tool.add_vertex(corner + rigid.position)
		var skinned: MeshInstance3D = _add(skeleton, MeshInstance3D.new(), "Skin%d" % side)
		skinned.mesh = tool.commit()
		rigid.hide()
	skeleton.add_bone("grip")
	var attachment: BoneAttachment3D = _add(skeleton, BoneAttachment3D.new(), "Grip")
	attachment.bone_name = "grip"
	_add(attachment, _box(Vector3(0.05, 1.5, 0.05), Vector3(0.5, 0.3, 0), Color.GRAY), "Sword")
	model.get_node("Player").free()
	_animate(model, {"Rig|walk_cycle": _walk(["Skeleton:limb0", "Skeleton:limb1"], 0.0)})
	return model


static func baked(model := of_nodes(), clips := {}) -> CrowdCharacter:
	var character := CrowdCharacter.bake(model, clips)
	model.free()
	return character


static func _add(parent: Node, child: Node, title: String) -> Node:
	child.name = title
	parent.add_child(child)
	child.owner = parent.owner if parent.owner else parent
	return child


static func _box(size: Vector3, at: Vector3, color: Color) -> MeshInstance3D:
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.mesh.size = size
	box.mesh.material = StandardMaterial3D.new()
	box.mesh.material.albedo_color = color
	box.position = at
	return box


static func _animate(model: Node3D, animations: Dictionary) -> void:
	var library := AnimationLibrary.new()
	for title: String in animations:
		library.add_animation(title, animations[title])
	_add(model, AnimationPlayer.new(), "Player").add_animation_library("", library)


static func _track(animation: Animation, type: Animation.TrackType, path: String) -> int:
	var track := animation.add_track(type)
	animation.track_set_path(track, path)
	return track


static func _walk(legs: Array[String], root_motion: float) -> Animation:
	var walk := Animation.new()
	for side in 2:
		var track := _track(walk, Animation.TYPE_POSITION_3D, legs[side])
		for key in KEYS + 1:
			var phase := fmod(float(key) / KEYS + 0.5 * side, 1.0)
			var air := maxf(inverse_lerp(DUTY, 1.0, phase), 0.0)
			var ahead := STRIDE * (DUTY / 2 - minf(phase, DUTY) + DUTY * air)
			walk.track_insert_key(track, float(key) / KEYS, Vector3(0, 0.2 * sin(PI * air), ahead))
	var root := _track(walk, Animation.TYPE_VALUE, "Body:position")
	walk.track_insert_key(root, 0.0, Vector3.ZERO)
	walk.track_insert_key(root, 1.0, Vector3.BACK * STRIDE * root_motion)
	return walk


static func _spin() -> Animation:
	var spin := Animation.new()
	var track := _track(spin, Animation.TYPE_VALUE, "Body:rotation:y")
	spin.track_insert_key(track, 0.0, 0.0)
	spin.track_insert_key(track, 1.0, TAU)
	return spin
