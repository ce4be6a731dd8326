extends "res://support/case.gd"
## Baking a user's model, and giving it to a role.

const Drawn := preload("res://support/drawn.gd")
const Fuzz := preload("res://support/fuzz.gd")
const Puppet := preload("res://support/puppet.gd")


func set_up() -> void:
	super()
	root.size = Vector2i(1280, 720)
	add(Build.plaza())
	add(Camera3D.new(), {position = Vector3(0, 1, 3)})


func test_any_scale_facing_and_root_motion_bake_alike() -> void:
	for row: Array in [
		[Basis(), 0.0],
		[Basis(Vector3.UP, 2.0).scaled(Vector3.ONE * 100), 1.0],
		[Basis(Vector3.UP, PI).scaled(Vector3(-0.01, 0.01, 0.01)), 0.0],
	]:
		var model := Puppet.of_nodes(row[1])
		model.transform = Transform3D(row[0], Vector3(5000, 20, 0))
		await check_walk(Puppet.baked(model), 0.0, str(row))


func test_skins_and_attachments_bake_and_a_sword_is_no_foot() -> void:
	await check_walk(Puppet.baked(Puppet.of_bones()), -0.225, "with bones")


func test_a_character_of_the_first_format_still_loads() -> void:
	await check_walk(load("res://samples/puppet_1.res"), 0.0, "the sample")


func test_a_character_of_the_second_format_loads() -> void:
	await check_walk(load("res://samples/puppet_2.res"), 0.0, "the sample")


func test_fuzzing_a_character_never_breaks_its_drawing() -> void:
	var character := Puppet.baked()
	var sound: PackedByteArray = character._baked_data
	var crowd := await crowd_of([character])
	crowd.spawn(&"Guest", [Vector3.ZERO, Vector3(0, 0, -19)])
	var drawn := 0
	for attempt in Fuzz.rounds(60):
		character._baked_data = Fuzz.packed(sound, "GENTIO-LOOK", attempt)
		await frames(1)
		crowd.advance(0.1)
		drawn += int(Drawn.count(crowd, "Guest_*") > 0)
	expect.between(drawn, 15, Fuzz.rounds(60) - 1, "damaged ones that are drawn all the same")
	expect.no_panic()


func test_a_role_shares_its_characters_out_and_follows_changes() -> void:
	var crowd := await crowd_of([Puppet.baked(), null, Puppet.baked(Puppet.of_bones())])
	crowd.population = 300
	crowd.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	crowd.advance(0.0)
	var share := float(Drawn.count(crowd, "Guest_0_*")) / Drawn.count(crowd)
	expect.between(share, 0.3, 0.7, "the first one's share")
	expect.equal(Drawn.count(crowd, "Guest_*"), Drawn.count(crowd), "those who have either")
	crowd.get_node("Guest").characters.clear()
	crowd.advance(0.1)
	await frames(2)
	expect.equal(crowd.find_children("Guest_*", "", false, false), [], "nodes left of them")
	expect.that(Drawn.count(crowd, "Woman*") > 0, "the built-in people are back")


func test_a_clip_of_the_users_own_plays_from_its_start() -> void:
	var crowd := await crowd_of([Puppet.baked(Puppet.of_nodes(), {Pirouette = "spin"})])
	var ids := crowd.spawn(&"Guest", [Vector3.ZERO])
	crowd.hold(ids)
	crowd.advance(1.0)
	var idle: int = Drawn.first(crowd).clip
	crowd.play_clip(ids, &"pirouette")
	for tick in 15:
		crowd.advance(TICK)
	expect.that(Drawn.first(crowd).clip != idle, "the clip has changed")
	expect.between(Drawn.first(crowd).phase, 0.4, 0.6, "its phase after half a second")


func test_a_model_that_cannot_be_baked_is_told_why() -> void:
	var still := Puppet.of_nodes()
	still.get_node("Player").free()
	var astray := Puppet.of_nodes()
	astray.get_node("Player").root_node = "../Body"
	var broken := Puppet.of_nodes()
	broken.get_node("Player").get_animation("Walk").track_set_key_value(0, 3, Vector3.INF)
	for row: Array in [
		[still, {}, ["Puppet", "no animation"]],
		[astray, {}, ["Walk", "root_node"]],
		[broken, {}, ["walk", "not finite"]],
		[Puppet.of_nodes(0.0, "Take 1"), {}, ["named like a walk", "Spin, Take 1"]],
		[Puppet.of_nodes(), {walk = "Stroll"}, ["Stroll", "Spin, Walk"]],
		[Puppet.of_nodes(), {walk = 3}, ["clips", "names"]],
		[Node3D.new(), {}, ["no mesh"]],
	]:
		expect.equal(Puppet.baked(row[0], row[1]), null, "the result")
		expect.error(row[2])
	expect.equal(CrowdCharacter.bake(null), null, "the result for no model")
	expect.error(["null"])


func test_an_unbaked_or_damaged_character_is_named_once_and_left_out() -> void:
	var damaged := Puppet.baked()
	damaged._baked_data = damaged._baked_data.slice(0, 500)
	var crowd := await crowd_of([CrowdCharacter.new(), damaged])
	crowd.spawn(&"Guest", [Vector3.ZERO])
	crowd.advance(0.5)
	expect.warning(["Guest", "characters[0]", "not been baked"])
	expect.warning(["Guest", "characters[1]", "damaged"])
	expect.equal(Drawn.count(crowd, "*anFull"), 1, "built-in people")


func crowd_of(characters: Array[CrowdCharacter]) -> CrowdManager:
	return await started_crowd({}, [{name = "Guest", characters = characters}])


## The puppet stands on the ground with its nose ahead, and takes a loop for each of its strides.
func check_walk(character: CrowdCharacter, lowest: float, what: String) -> void:
	var crowd := await crowd_of([character])
	var ids := crowd.spawn(&"Guest", [Vector3(-2, 0, 0)], {height = 2.0, preferred_speed = 1.4})
	crowd.send(ids, Vector3(15, 0, 0))
	crowd.advance(1.5)
	var bounds := AABB()
	for corner in Drawn.vertices(crowd):
		bounds = bounds.expand(corner)
	expect.between(bounds.position.y - lowest, -0.06, 0.01, "the lowest point, " + what)
	expect.between(bounds.end.y, 0.99, 1.01, "the top, " + what)
	expect.between(bounds.end.z + bounds.position.z, 0.03, 0.2, "the nose, " + what)
	var phase: float = Drawn.first(crowd).phase
	crowd.advance(0.5)
	var stride := 0.7 / fposmod(Drawn.first(crowd).phase - phase, 1.0)
	# A brisk walk lengthens it.
	stride /= Drawn.first(crowd).share
	expect.between(stride / Puppet.STRIDE, 0.95, 1.05, "the stride, " + what)
	crowd.free()
