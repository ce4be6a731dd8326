extends "pictures.gd"
## The pictures of docs/looks.md that show other people's models, which GENTIO_DATA leads to.

const COLORS: PackedColorArray = [
	Color("b8443c"),
	Color("d98235"),
	Color("dbb94a"),
	Color("6f9a48"),
	Color("2f7f6d"),
	Color("4f9cc4"),
	Color("35538f"),
	Color("7a55a3"),
	Color("c9729b"),
	Color("7b5638"),
	Color("e4dfd3"),
	Color("41444b")
]
## For hair, and for skin of the same hue.
const BROWNS: PackedColorArray = [
	Color("9b644e"), Color("a57a4c"), Color("7d5034"), Color("5a3826"), Color("3f281d")
]
## A file, its clips, the names that get a palette, its optional parts and its height.
const MODELS: Array[Array] = [
	[
		"kaykit/Rogue.glb",
		{walk = ["Walking_A", "Walking_B", "Walking_C"], idle = ["Idle", "Unarmed_Idle"]},
		["Rogue_Head", "Rogue_Body,Rogue_ArmLeft,Rogue_ArmRight", "Rogue_Cape"],
		[["Rogue_Cape"], ["Knife_Offhand"], ["Knife", "1H_Crossbow", "2H_Crossbow", "Throwable"]],
		1.5,
	],
	[
		"quaternius/AnimationLibrary_Godot_Standard.gltf",
		{
			walk = ["Walk_Loop", "Walk_Formal_Loop"],
			sit = ["Sitting_Idle_Loop", "Sitting_Talking_Loop"]
		},
		["M_Main", "M_Joints"],
		[],
		1.75,
	],
	["kenney/character.glb", {}, ["torso", "antenna", "arm-left,arm-right"], [["antenna"]], 1.3],
]


func titles() -> Array[String]:
	return ["variety", "bench", "character_falls"]


func variety() -> Image:
	await studio()
	var cells: Array[Image] = []
	for model: Array in MODELS:
		var ids := PackedInt64Array()
		var role := cast(model)
		for at: int in 200:
			var spot := Vector3(
				1.25 * (at % 14) + 0.6 * (at / 14.0 as int % 2) - 8.4, 0, -0.09 * at
			)
			ids += crowd.spawn(role, [spot], {height = model[4] * (0.92 + 0.016 * (at * 7 % 11))})
			crowd.send([ids[-1]], spot + Vector3(1, 0, 9))
		crowd.advance(3.0)
		crowd.triangle_budget = 3_000_000
		camera.fov = 33.0
		camera.look_at_from_position(Vector3(0, 5.6, 11.5), Vector3(0, 0, -2.2))
		cells.append(await shot(Vector2i(540, 420)))
		crowd.despawn(ids)
	return sheet(cells, cells.size())


## Two of each model, and the built-in people. Some wave.
func bench() -> Image:
	await studio()
	var zone := LcpZone.new()
	zone.activity = LcpZone.ACTIVITY_SIT
	zone.stay_min = 500
	zone.stay_max = 500
	for box: AABB in [
		AABB(Vector3(-4.6, 0.39, -0.22), Vector3(9.2, 0.06, 0.42)),
		AABB(Vector3(-4.5, 0, -0.2), Vector3(9.0, 0.39, 0.08)),
	]:
		var plank := CSGBox3D.new()
		plank.size = box.size
		plank.position = box.get_center()
		plank.material = StandardMaterial3D.new()
		plank.material.albedo_color = Color(0.5, 0.33, 0.2)
		view.add_child(plank)
	for at: int in 10:
		var seat := Marker3D.new()
		seat.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0.9 * at - 4.05, 0.45, 0))
		zone.add_child(seat)
	view.add_child(zone)
	var rows: Array[Array] = [PEOPLE[1], PEOPLE[4], PEOPLE[7], PEOPLE[3]]
	for model: Array in MODELS:
		rows.append([cast(model), 30, model[4], 70])
		rows.append(rows[-1])
	for at: int in rows.size():
		var ids := stand(rows[at], Vector3(0.9 * at - 4.05, 0, 1.5), Vector3.ZERO)
		crowd.release(ids)
		crowd.visit(ids, zone)
		crowd.play_clip(ids, &"wave" if at % 4 == 1 else &"")
	crowd.advance(20.0)
	camera.fov = 10.5
	camera.look_at_from_position(Vector3(-7, 2.6, 12), Vector3(-0.3, 0.72, 0))
	return await shot(Vector2i(1600, 420))


func character_falls() -> Image:
	await studio()
	var cells: Array[Image] = []
	for model: Array in MODELS:
		cells.append_array(await fall_of([cast(model), 30, model[4], 70]))
	return sheet(cells, 12)


## Adds a role for one of the MODELS.
func cast(model: Array) -> StringName:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var path := OS.get_environment("GENTIO_DATA").path_join("characters").path_join(model[0])
	document.append_from_file(path, state)
	var scene := document.generate_scene(state)
	var character := CrowdCharacter.bake(scene, model[1])
	scene.free()
	for title: String in model[2]:
		character.palettes[title] = BROWNS if title.ends_with("Head") else COLORS
	character.optional_parts = model[3]
	var role := add_role(path.get_file().get_basename())
	role.characters = [character]
	return role.name
