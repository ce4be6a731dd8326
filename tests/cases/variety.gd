extends "res://support/picture_case.gd"
## Needs a display: palettes, parts, tints and props as they are drawn, in meshes and in impostors.

const Drawn := preload("res://support/drawn.gd")
const Puppet := preload("res://support/puppet.gd")

const HATS := {Cap = Color.YELLOW, Helmet = Color.MAGENTA}


func test_each_wears_what_their_looks_say_in_every_tier() -> void:
	var character := hatted()
	character.palettes = {trunk = [Color.GREEN, Color.CYAN, Color.WHITE]}
	character.optional_parts = [HATS.keys()]
	var characters: Array[CrowdCharacter] = [character]
	var crowd := await started_crowd({cast_shadow = 0}, [{name = "Guest", characters = characters}])
	var ids := PackedInt64Array()
	for at in 16:
		ids += crowd.spawn(&"Guest", [Vector3(1.2 * at - 9, 0, 0)], {height = 2.0})
		crowd.face([ids[-1]], Vector3(1.2 * at - 9, 0, -9))
	crowd.hold(ids)
	crowd.advance(3.0)
	for pixels: int in [130, 50, 24, 15]:
		frame(Vector3.UP, 2.4, Vector2i(Vector2(20, 2.4) * pixels))
		var image := await picture()
		var worn := {}
		for id in ids:
			var looks := crowd.get_agent_looks(id)
			var at := func(y: float) -> Color:
				return image.get_pixelv(camera.unproject_position(where(crowd, id) + Vector3.UP * y))
			var hat: Color = HATS[looks.parts[0]] if looks.parts else Color(0, 0, 0, 0)
			expect.near(rgb(at.call(1.3)), rgb(looks.colors.trunk), 0.1, "the trunk at %d px" % pixels)
			expect.near(rgb(at.call(1.85)), rgb(hat if hat.a else looks.colors.trunk), 0.1, "the hat")
			expect.that(not looks.has("top"), "a character has no colours of a built-in figure")
			worn[[looks.parts, looks.colors]] = true
		expect.between(worn.size(), 6, 9, "variants")
		expect.equal(Drawn.layers(crowd).size(), 1, "nodes at %d px" % pixels)
	expect.equal(Drawn.count(crowd, "*Impostor"), 16, "impostors at last")


func test_a_tint_marks_one_and_is_cleared() -> void:
	var characters: Array[CrowdCharacter] = [hatted()]
	add(DirectionalLight3D.new())
	for role: Dictionary in [{name = "Adult"}, {name = "Guest", characters = characters}]:
		var crowd := await standing(role)
		for appearance: int in [CrowdManager.APPEARANCE_HUMANOIDS, CrowdManager.APPEARANCE_CUBES]:
			crowd.appearance = appearance
			frame(Vector3(0.12, 1.1, 0), 0.02, Vector2i(8, 8))
			var own := rgb(mean(await picture()))
			crowd.set_tint(crowd.get_agent_ids(), Color.BLUE)
			expect.equal(rgb(mean(await picture())).max_axis_index(), 2, "the channel of " + role.name)
			crowd.set_tint(crowd.get_agent_ids(), Color.TRANSPARENT)
			expect.near(rgb(mean(await picture())), own, 0.01, "as at first")
		crowd.free()


func test_a_prop_is_drawn_where_its_bone_is() -> void:
	var ball: SphereMesh = Build.made(SphereMesh.new(), {radius = 0.2, height = 0.4})
	var paint := {albedo_color = Color(1, 0, 1), shading_mode = 0, no_depth_test = true}
	ball.material = Build.made(StandardMaterial3D.new(), paint)
	var characters: Array[CrowdCharacter] = [Puppet.baked(Puppet.of_nodes(), {wave = "Spin"})]
	var guest := {name = "Guest", characters = characters}
	for row: Array in [[{name = "Adult"}, &"hand_r"], [guest, &"Nose"]]:
		var crowd := await standing(row[0], 1.2)
		var ids := crowd.get_agent_ids()
		crowd.set_prop(ids, ball, row[1])
		crowd.play_clip(ids, &"wave")
		crowd.advance(1.0)
		var bone := crowd.get_bone_transform(ids[0], row[1]).origin
		frame(bone, 0.6, Vector2i(60, 60))
		camera.look_at_from_position(bone + Vector3(bone.x, 0.2, bone.z).normalized() * 4, bone)
		var covered := Rect2i(30, 30, 0, 0)
		var image := await picture()
		for pixel in 3600:
			var at := Vector2i(pixel % 60, floori(pixel / 60.0))
			covered = covered.expand(at) if image.get_pixelv(at) == Color(1, 0, 1) else covered
		expect.between(Vector2(covered.get_center()).distance_to(Vector2(30, 30)), 0, 3, "cm off")
		expect.between(covered.size.x, 37, 41, "its width in cm")
		crowd.set_prop(ids, null, row[1])
		await picture()
		expect.equal(Drawn.count(crowd, "*Prop*"), 0, "props once it is taken away")
		crowd.free()


func test_someone_fades_who_would_fill_the_camera() -> void:
	var crowd := await standing({name = "Adult"})
	view.size = Vector2i(64, 64)
	var covered := func(metres: float) -> float:
		camera.position = Vector3(0, 1.2, metres)
		return mean(await picture()).a
	var faded := [await covered.call(0.45), await covered.call(0.66), await covered.call(1.0)]
	crowd.camera_fade_distance = 0.0
	expect.between(faded[0], 0, 0, "the share of the picture, close up")
	expect.between(faded[1] / await covered.call(0.66), 0.2, 0.8, "what is left half way")
	expect.between(faded[2] / await covered.call(1.0), 1, 1, "and further off")


func test_an_impostor_has_smooth_edges_under_msaa_and_glows_in_the_dark() -> void:
	var characters: Array[CrowdCharacter] = [hatted()]
	var crowd := await standing({name = "Guest", characters = characters})
	add(Build.mesh(AABB(Vector3(-5, -1, -2), Vector3(10, 5, 0.1))))
	frame(Vector3.UP * 0.9, 2.4, Vector2i(36, 36))
	camera.rotation.z = 0.3
	for msaa: int in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		view.msaa_3d = msaa
		crowd.advance(TICK)
		var image := await picture()
		var reds := []
		for pixel in 36 * 36:
			var color := image.get_pixel(pixel % 36, floori(pixel / 36.0))
			reds += [color.r] if color.r > 0.1 and color.g + color.b < 0.05 else []
		var partly := reds.filter(func(it: float) -> bool: return it < 0.9).size()
		expect.equal(Drawn.count(crowd, "*Impostor"), 1, "impostors")
		expect.between(reds.size(), 50, 250, "red pixels")
		expect.between(partly, 8 if msaa else 0, 60 if msaa else 3, "partly red, with MSAA %d" % msaa)


## The puppet, unshaded, with a cap and a hidden helmet in the same place.
func hatted() -> CrowdCharacter:
	var model := Puppet.of_nodes()
	for title: String in HATS:
		var hat := Build.mesh(AABB(Vector3(-0.4, 1.7, -0.3), Vector3(0.8, 0.3, 0.6)))
		hat.mesh.material = Build.made(StandardMaterial3D.new(), {albedo_color = HATS[title]})
		model.get_node("Body").add_child(Build.made(hat, {name = title, visible = title == "Cap"}))
	for part: MeshInstance3D in model.find_children("", "MeshInstance3D", true, false):
		part.mesh.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return Puppet.baked(model)
