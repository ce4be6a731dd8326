extends "res://support/life_case.gd"
## Variants, gaits, heads and seats, as a script can tell them with no display.

const Drawn := preload("res://support/drawn.gd")
const Puppet := preload("res://support/puppet.gd")


func set_up() -> void:
	super()
	add(Build.plaza())


func test_each_keeps_to_one_of_several_animations_and_takes_a_gait() -> void:
	var model := Puppet.of_nodes()
	var library: AnimationLibrary = model.get_node("Player").get_animation_library("")
	var clips := {walk = ["Walk", "Amble"], limp = "Limp"}
	for title: String in ["Amble", "Limp"]:
		library.add_animation(title, library.get_animation("Walk").duplicate())
	for number in 100:
		clips["own%d" % number] = "Spin"
	var characters: Array[CrowdCharacter] = [Puppet.baked(model, clips)]
	add(Camera3D.new(), {position = Vector3(0, 2, 20)})
	var crowd := await started_crowd({}, [{name = "Guest", characters = characters}])
	var ids := crowd.spawn(&"Guest", lattice(Rect2(-18, -15, 2, 30), 20))
	crowd.send_each(ids, Array(everywhere(crowd)).map(func(at): return at + Vector3(35, 0, 0)))
	var animations := func() -> Array:
		crowd.advance(2.0)
		return Array(ids).map(func(id): return crowd.get_agent_looks(id).animation)
	var own: Array = animations.call()
	expect.between(own.count(&"Amble"), 4, 16, "those who amble")
	crowd.set_gait(ids, &"Limp")
	expect.equal(animations.call().count(&"Limp"), 20, "those who limp")
	crowd.set_gait(ids, &"")
	expect.equal(animations.call(), own, "their own again")
	crowd.hold(ids)
	crowd.play_clip(ids, &"own99")
	expect.equal(animations.call().count(&"Spin"), 20, "those who play the hundredth")


func test_heads_turn_to_the_player_to_a_speaker_and_to_what_is_watched() -> void:
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3.ZERO, Vector3(1.2, 0, 1.2)], {height = 1.75})
	crowd.hold(ids)
	crowd.face(ids, Vector3(0, 0, 30))
	var yaw := func() -> float:
		crowd.advance(2.0)
		var ahead := crowd.get_bone_transform(ids[0], &"Head").basis.z
		return atan2(ahead.x, ahead.z)
	expect.between(yaw.call(), -0.45, 0.45, "left alone")
	crowd.play_clip([ids[1]], &"talk")
	expect.between(yaw.call(), 0.7, 0.87, "to the speaker")
	add(Node3D.new(), {position = Vector3(-1, 0, 1)}).add_to_group(&"gentio_player")
	expect.between(yaw.call(), -0.87, -0.7, "to the player")
	var kite := add(Node3D.new(), {name = "Kite", position = Vector3(9, 5, 5)})
	crowd.watch(ids, kite)
	expect.between(yaw.call(), 0.98, 1.15, "to the kite")
	expect.between(crowd.get_bone_transform(ids[0], &"head").basis.z.y, 0.2, 0.4, "and up")
	kite.free()
	expect.between(yaw.call(), -0.87, -0.7, "once that has gone")


func test_any_model_turns_and_sits_on_the_seat_and_stays_there_in_a_clip() -> void:
	var sitting := {activity = LcpZone.ACTIVITY_SIT, stay_min = 99, stay_max = 99}
	var zone := add_zone(Vector3.ZERO, {}, sitting)
	zone.add_child(Build.made(Marker3D.new(), {position = Vector3(0, 0.5, 0)}))
	var characters: Array[CrowdCharacter] = [Puppet.baked(Puppet.of_nodes(), {wave = "Spin"})]
	var guest := {name = "Guest", characters = characters}
	for row: Array in [[{name = "Adult"}, &"Hips"], [guest, &"Trunk"]]:
		var crowd := await started_crowd({}, [row[0]])
		var ids := crowd.spawn(row[0].name, [Vector3(0, 0, -4)], {height = 1.7})
		crowd.visit(ids, zone)
		time_until(crowd, func(): return crowd.get_agent_looks(ids[0]).seated, 20, TICK)
		expect.between(crowd.get_headings(ids)[0].z, -1.0, -0.8, "their heading as they sit down")
		crowd.advance(2.0)
		var before := crowd.get_bone_transform(ids[0], row[1]).origin
		var above := 0.085 if row[1] == &"Hips" else 0.55
		expect.near(before, Vector3(0, 0.5 + above, 0), 0.12, "the " + row[1])
		crowd.play_clip(ids, &"wave")
		crowd.advance(1.0)
		expect.equal(crowd.get_agent_looks(ids[0]).clip, &"wave", "the clip")
		expect.near(
			crowd.get_bone_transform(ids[0], row[1]).origin, before, 0.05, "while they wave"
		)
		crowd.free()


func test_tints_gaits_props_and_what_is_watched_are_saved() -> void:
	root.size = Vector2i(1280, 720)
	add(Camera3D.new(), {position = Vector3(0, 1, 3)})
	var kite := add(Node3D.new(), {name = "Kite", position = Vector3(9, 5, 5)})
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	crowd.set_tint(ids, Color.RED)
	crowd.set_gait(ids, &"run")
	crowd.set_prop(ids, load("res://samples/prop.tres"))
	crowd.watch(ids, kite)
	crowd.send(ids, Vector3(0, 0, 1.5), 0.1)
	crowd.advance(0.8)
	var shown := func(it: CrowdManager) -> Array:
		it.advance(0.0)
		var head := it.get_bone_transform(ids[0], &"Head")
		return [it.get_agent_looks(ids[0]), head, Drawn.count(it, "*Prop")]
	var before: Array = shown.call(crowd)
	expect.equal([before[0].clip, before[0].tint, before[2]], [&"run", Color.RED, 1], "before")
	var saved := crowd.save_state()
	crowd.free()
	crowd = await started_crowd()
	crowd.load_state(saved)
	expect.equal(shown.call(crowd), before, "after")


func test_a_prop_with_no_file_is_saved_with_its_material() -> void:
	add(Camera3D.new(), {position = Vector3(0, 1, 4)})
	var picture := Image.create(3, 5, false, Image.FORMAT_RGB8)
	var paint := {
		albedo_color = Color.RED, albedo_texture = ImageTexture.create_from_image(picture)
	}
	var box := {
		size = Vector3(0.1, 0.7, 0.2), material = Build.made(StandardMaterial3D.new(), paint)
	}
	var crowd := await started_crowd()
	crowd.set_prop(crowd.spawn(&"adult", [Vector3.ZERO]), Build.made(BoxMesh.new(), box))
	var shown := func(it: CrowdManager) -> Array:
		it.advance(TICK)
		var mesh: Mesh = Drawn.layers(it, "*Prop")[0].multimesh.mesh
		var texture: Texture2D = mesh.surface_get_material(0).get_shader_parameter("gentio_texture")
		var arrays := mesh.surface_get_arrays(0)
		return [arrays[Mesh.ARRAY_CUSTOM2], arrays[Mesh.ARRAY_CUSTOM3], texture.get_size()]
	var before: Array = shown.call(crowd)
	expect.equal(before[2], Vector2(3, 5), "its texture")
	var saved := crowd.save_state()
	crowd.free()
	crowd = await started_crowd()
	crowd.load_state(saved)
	expect.equal(shown.call(crowd), before, "after")


func test_bad_input_is_named() -> void:
	var character := Puppet.baked()
	character.palettes = {Sleeve = [Color.RED], Trunk = "red"}
	character.optional_parts = [null, ["Hat"], 3]
	var characters: Array[CrowdCharacter] = [character]
	add(Camera3D.new(), {position = Vector3(0, 1, 3)})
	var crowd := await started_crowd({}, [{name = "Guest", characters = characters}])
	for words: Array in [["Sleeve", "Nose, Trunk"], ["Trunk", "colours"], ["Hat"], ["group 3"]]:
		expect.warning(["Guest", "characters[0]"] + words)
	var ids := crowd.spawn(&"Guest", [Vector3.ZERO])
	crowd.set_gait(ids, &"hop")
	expect.error(["set_gait", "hop", "walk"])
	crowd.set_prop(ids, BoxMesh.new(), &"tentacle")
	expect.error(["set_prop", "tentacle", "RightHand"])
	crowd.set_prop(ids, Curve.new())
	expect.error(["set_prop", "Mesh"])
	expect.equal(
		crowd.get_bone_transform(ids[0], &"RightHand"), Transform3D(), "a bone that is not"
	)
	expect.error(["get_bone_transform", "RightHand", "Trunk"])
	expect.equal(crowd.get_bone_transform(99, &"Head"), Transform3D(), "that of a stale id")
	crowd.camera_fade_distance = NAN
	expect.error(["camera_fade_distance"])
