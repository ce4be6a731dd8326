extends "res://support/picture_case.gd"
## Needs a display: a model as Godot shows it, beside its bake.

const Puppet := preload("res://support/puppet.gd")

const STEPS := [Vector2i.ZERO, Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]
const BELT := AABB(Vector3(-0.5, 0.9, -0.3), Vector3(1.0, 0.4, 0.6))


func test_materials() -> void:
	var clear := BaseMaterial3D.TRANSPARENCY_ALPHA
	var stripes := texture([Color.YELLOW, Color.BLACK, Color.CYAN, Color(1, 1, 1, 0)])
	var nearest := BaseMaterial3D.TEXTURE_FILTER_NEAREST
	var outline := {grow = true, grow_amount = 0.06, cull_mode = 1, shading_mode = 0}
	for properties: Dictionary in [
		{albedo_color = Color.ORANGE, roughness = 0.3, metallic = 0.5},
		{albedo_color = Color.ORANGE, shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED},
		{albedo_color = Color(0, 1, 0, 0.4), transparency = clear},
		{albedo_color = Color.GREEN, blend_mode = BaseMaterial3D.BLEND_MODE_ADD},
		{albedo_color = Color.BLACK, emission_enabled = true, emission_texture = stripes},
		{albedo_texture = stripes, texture_filter = nearest, transparency = 2, cull_mode = 2},
		{albedo_texture = stripes, texture_repeat = false, uv1_scale = Vector3.ONE * 3},
		{metallic = 1.0, metallic_texture = stripes, roughness_texture = stripes},
		{albedo_color = Color.ORANGE, diffuse_mode = BaseMaterial3D.DIFFUSE_TOON},
		{next_pass = Build.made(StandardMaterial3D.new(), outline)},
	]:
		var material: Material = Build.made(StandardMaterial3D.new(), properties)
		await compare(belted({material_override = material}), str(properties.keys()))


func test_what_a_mesh_instance_can_be_set_to() -> void:
	var glaze := {albedo_color = Color(0, 0, 1, 0.5), transparency = 1}
	await compare(belted({cast_shadow = 3}), "only a shadow")
	await compare(belted({material_overlay = Build.made(StandardMaterial3D.new(), glaze)}), "glazed")
	await compare(belted({visibility_range_begin = 50.0}), "only from afar")
	expect.warning(["leaves out", "visibility ranges", "Belt"])
	for mode: int in [Mesh.BLEND_SHAPE_MODE_NORMALIZED, Mesh.BLEND_SHAPE_MODE_RELATIVE]:
		var model := belted({mesh = shaped(mode)})
		model.get_node("Belt").set_blend_shape_value(0, 0.5)
		await compare(model, "a blend shape of mode %d" % mode)


func test_what_an_animation_shows_and_hides() -> void:
	for is_shown: bool in [false, true]:
		var model := belted({visible = not is_shown})
		var idle: Animation = model.get_node("Player").get_animation("Idle")
		idle.track_set_path(idle.add_track(Animation.TYPE_VALUE), "Belt:visible")
		idle.track_insert_key(0, 0.0, is_shown)
		await compare(model, "shown: %s" % is_shown)


func test_attachments_poses_and_retargeting() -> void:
	for kind: String in ["posed", "external", "local", "global"]:
		var model := belted({})
		var driver := skeleton(model, "Driver", Basis())
		var worn := driver
		if kind in ["local", "global"]:
			var profile: SkeletonProfile = Build.made(SkeletonProfile.new(), {bone_size = 1})
			profile.set_bone_name(0, "waist")
			var settings := {profile = profile, use_global_pose = kind == "global"}
			driver.add_child(Build.made(RetargetModifier3D.new(), settings))
			worn = skeleton(driver.get_child(0), "Worn", Basis(Vector3.UP, 1.0))
		driver.set_bone_pose_rotation(0, Quaternion(Vector3.BACK, -0.5))
		var attachment := BoneAttachment3D.new()
		(model if kind == "external" else worn).add_child(attachment)
		if kind == "external":
			model.move_child(attachment, 0)
			Build.made(attachment, {use_external_skeleton = true, external_skeleton = ^"../Driver"})
		attachment.bone_name = "waist"
		model.get_node("Belt").reparent(attachment, false)
		attachment.get_node("Belt").position = Vector3(0.1, 0, 0)
		await compare(model, kind)


func test_the_bake_says_what_it_leaves_out() -> void:
	var model := belted({material_override = Build.made(ORMMaterial3D.new(), {rim_enabled = true})})
	model.add_child(Build.made(Sprite3D.new(), {name = "Badge"}))
	model.add_child(Build.made(LookAtModifier3D.new(), {name = "Look"}))
	var walk: Animation = model.get_node("Player").get_animation("Walk")
	var track := walk.add_track(Animation.TYPE_BLEND_SHAPE)
	walk.track_set_path(track, "Belt:stout")
	walk.track_insert_key(track, 0.0, 1.0)
	expect.that(Puppet.baked(model) != null, "it is baked")
	expect.warning(["rim_enabled", "Sprite3D", "Badge", "LookAtModifier3D", "blend shapes", "Walk"])


func texture(colors: Array) -> Texture2D:
	var image := Image.create_empty(colors.size(), 1, false, Image.FORMAT_RGBA8)
	for x in colors.size():
		image.set_pixel(x, 0, colors[x])
	return ImageTexture.create_from_image(image)


func shaped(mode: int) -> ArrayMesh:
	var arrays := Build.made(BoxMesh.new(), {size = BELT.size}).get_mesh_arrays() as Array
	var target := arrays.slice(0, Mesh.ARRAY_COLOR)
	target.resize(Mesh.ARRAY_MAX)
	target[0] = Transform3D().scaled(Vector3(1.6, 1, 1)) * (arrays[0] as PackedVector3Array)
	var mesh: ArrayMesh = Build.made(ArrayMesh.new(), {blend_shape_mode = mode})
	mesh.add_blend_shape("stout")
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [target])
	mesh.surface_set_material(0, StandardMaterial3D.new())
	return mesh


func skeleton(parent: Node, title: String, rest: Basis) -> Skeleton3D:
	var made: Skeleton3D = Build.made(Skeleton3D.new(), {name = title})
	made.set_bone_rest(made.add_bone("waist"), Transform3D(rest, Vector3.UP * 1.1))
	made.reset_bone_poses()
	parent.add_child(made)
	return made


## The puppet, which stands still, with a belt that has these `properties`.
func belted(properties: Dictionary) -> Node3D:
	var model := Puppet.of_nodes()
	model.get_node("Player").get_animation_library("").add_animation("Idle", Animation.new())
	# Flush with the trunk, the legs' sides would flicker.
	for side in 2:
		model.get_node("Body/Limb%d" % side).scale.x = 0.95
	var belt := Build.mesh(BELT)
	belt.mesh.material = StandardMaterial3D.new()
	model.add_child(Build.made(belt, properties.merged({name = "Belt"})))
	return model


func compare(model: Node3D, what: String) -> void:
	view.transparent_bg = false
	var sun: Node = add(DirectionalLight3D.new(), {rotation = Vector3(-0.5, 0.6, 0)})
	frame(Vector3.UP, 2.2, Vector2i(128, 128))
	camera.look_at_from_position(Vector3(2, 2, 4), Vector3.UP)
	var characters: Array[CrowdCharacter] = [CrowdCharacter.bake(model)]
	var crowd := await standing({name = "Guest", characters = characters}, 2.0)
	var baked := await picture()
	crowd.free()
	add(model).get_node("Player").play("Idle")
	await frames(3)
	var shown := await picture()
	expect.between(strays(baked, shown) + strays(shown, baked), 0, 12, "stray pixels with " + what)
	model.free()
	sun.free()


## How many pixels of `image` are unlike all of `other` within a pixel of them.
func strays(image: Image, other: Image) -> int:
	var count := 0
	for pixel in 126 * 126:
		var at := Vector2i(1 + pixel % 126, 1 + floori(pixel / 126.0))
		var color := rgb(image.get_pixelv(at))
		var is_alike := func(step: Vector2i) -> bool:
			return color.distance_to(rgb(other.get_pixelv(at + step))) < 0.07
		count += int(not STEPS.any(is_alike))
	return count
