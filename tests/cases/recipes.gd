extends "res://support/life_case.gd"
## Runs the scripts of the manual's page of recipes, and the examples that ship with the addon.

var player: Node3D


func set_up() -> void:
	level = Build.made(Node3D.new(), {name = "Level"})
	add(Build.plaza())
	player = add(Node3D.new(), {name = "Player"})
	add_crowd({name = "CrowdManager"})


func test_part_for_the_player_and_for_a_car() -> void:
	add(Node3D.new(), {name = "Car", position = Vector3(0, 0, 8)})
	var crowd := await cook("Part for the player")
	expect.between(
		widest(walk(crowd, Vector3(-5, 0, 0), Vector3(5, 0, 0))), 0.55, 2, "round the player"
	)
	var track := walk(crowd, Vector3(-6, 0, 8), Vector3(6, 0, 8))
	expect.that(track.any(func(at): return absf(at.z - 8) > 1.1), "round the car")


func test_shove_whoever_a_physics_ray_hits() -> void:
	var crowd := await cook("Shove")
	var id := crowd.spawn(&"adult", [Vector3(2, 0, 0)])[0]
	crowd.hold([id])
	for frame in 4:
		crowd.advance(TICK)
		await physics_frame
	level.shove(Vector3.LEFT)
	level.shove(Vector3.RIGHT)
	crowd.advance(0.6)
	expect.between(where(crowd, id).x, 2.4, 4.5, "where they are")


func test_pick_someone_with_the_mouse() -> void:
	var camera: Camera3D = add(Camera3D.new(), {position = Vector3(0, 1, 9)})
	level.get_node("CrowdManager").appearance = CrowdManager.APPEARANCE_CUBES
	var crowd := await cook("Pick")
	crowd.spawn(&"AdultMale", [Vector3.ZERO], {age = 40})
	crowd.spawn(&"child", [Vector3(3, 0, 0), Vector3(9, 0, 0)])
	var words: String = level.describe(camera.unproject_position(Vector3.UP))
	expect.equal(
		[words, level.describe(Vector2.ZERO)],
		["AdultMale, 40, with 1 children near", "Nobody"],
		"words"
	)


func test_put_your_own_character_in_someone_s_place() -> void:
	var villager := Node3D.new()
	var shirt := Build.made(
		MeshInstance3D.new(), {name = "Shirt", material_override = StandardMaterial3D.new()}
	)
	villager.add_child(shirt)
	shirt.owner = villager
	var crowd := await cook("Put your own", {villager = scene_of(villager)})
	var id := crowd.spawn(&"adult", [Vector3.RIGHT], {height = 1.925})[0]
	crowd.advance(TICK)
	var node: Node3D = level.recruit(id)
	node.position = Vector3(9, 0, 0)
	crowd.advance(0.2)
	expect.near(node.scale, Vector3.ONE * 1.1, 0.01, "its scale")
	expect.equal(
		node.get_node("Shirt").material_override.albedo_color,
		crowd.get_agent_looks(id).top,
		"its shirt"
	)
	expect.near(where(crowd, id), node.position, 0.01, "the person")


func test_hand_someone_to_a_ragdoll() -> void:
	add(Build.collider(AABB(Vector3(-20, -1, -20), Vector3(40, 1, 40))))
	add(Camera3D.new(), {position = Vector3(0, 1, 9)})
	var doll := Node3D.new()
	var skeleton := Skeleton3D.new()
	var bones := PhysicalBoneSimulator3D.new()
	doll.add_child(skeleton)
	skeleton.add_child(bones)
	for title: String in ["Hips", "LeftFoot"]:
		skeleton.add_bone(title)
		var bone := PhysicalBone3D.new()
		bone.bone_name = title
		bone.add_child(Build.made(CollisionShape3D.new(), {shape = SphereShape3D.new()}))
		bone.get_child(0).shape.radius = 0.05
		bones.add_child(bone)
	for node in doll.find_children("*", "", true, false):
		node.owner = doll
	var crowd := await cook("Hand someone", {ragdoll = scene_of(doll)})
	var ids := crowd.spawn(&"adult", [Vector3.LEFT, Vector3(0, 0, -12)])
	crowd.send(ids, Vector3(15, 0, 0))
	crowd.advance(2.0)
	var foot := crowd.get_bone_transform(ids[0], &"LeftFoot").origin
	var stood := where(crowd, ids[0])
	for id in ids:
		level.shoot(id, Vector3.FORWARD * 3.0)
	expect.equal(crowd.get_promoted_ids(), ids.slice(0, 1), "ragdolls")
	var parts := crowd.get_promoted_node(ids[0]).find_children("*", "PhysicalBone3D")
	await physics_frame
	expect.near(parts[1].global_position, foot, 0.03, "its foot")
	for frame in 200:
		crowd.advance(1.0 / 60.0)
		await physics_frame
	expect.equal(Array(crowd.get_promoted_ids()), [], "ragdolls, later")
	expect.between(stood.z - where(crowd, ids[0]).z, 1.0, 12.0, "metres that the corpse has gone")


func test_join_battle() -> void:
	for title: String in ["Red", "Blue"]:
		level.get_node("CrowdManager").add_child(Build.made(AgentRole.new(), {name = title}))
	var crowd := await cook("Hunting", {}, "action")
	var red := crowd.spawn(&"Red", lattice(Rect2(-6, -4, 4, 8), 30))
	var blue := crowd.spawn(&"Blue", lattice(Rect2(2, -4, 4, 8), 30))
	level.join_battle(red, blue)
	crowd.advance(60.0)
	expect.between(with_state(crowd, &"dead").size(), 30, 60, "the dead")


func test_let_commuters_through_and_have_children_follow_a_guide() -> void:
	add_exit(Vector3(18, 0, 0), {name = "Exit"})
	var crowd := await cook("Let commuters")
	var removed := record(crowd.agent_removed)
	crowd.spawn(&"child", lattice(Rect2(-15, -9, 4, 18), 9))
	level.start_tour()
	crowd.advance(40.0)
	expect.between(removed.size(), 30, 50, "commuters who are through")
	expect.equal(with_state(crowd, &"following").size(), 5, "followers")


func test_run_a_traffic_light() -> void:
	add(Build.region(Rect2(-2, -20, 4, 40)), {name = "Zebra", enabled = false})
	var crowd := await cook("Run a traffic")
	crowd.send(crowd.spawn(&"adult", [Vector3(-1, 0, 0), Vector3(-6, 0, 0)]), Vector3(9, 0, 0))
	level.let_people_go(false)
	expect.between(time_until(crowd, level.may_cars_go, 9), 1.5, 4, "seconds until cars may go")
	crowd.advance(9.0)
	expect.equal(with_state(crowd, &"waiting").size(), 1, "people at the kerb")


func test_stream_in_a_district() -> void:
	var crowd := await cook("Stream")
	level.stream_in(scene_of(Build.region(Rect2(20, -20, 40, 40))), 100)
	crowd.advance(TICK)
	expect.between(
		count_where(everywhere(crowd), func(at): return at.x > 20), 25, 75, "people in it"
	)


func test_keep_values_on_people_and_record_them() -> void:
	add_zone(Vector3.ZERO, {adult = 1.0})
	var crowd := await cook("Keep values")
	var id := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	crowd.advance(2.0)
	crowd.stop_recording()
	expect.equal(crowd.get_agent_data(id, &"visits"), 1, "visits")
	expect.equal(FileAccess.get_file_as_string("user://tracks.txt").count("\n"), 22, "lines")


func test_save_and_load() -> void:
	var crowd := await cook("Save")
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	level.save_crowd()
	crowd.despawn(ids)
	expect.equal([await level.load_crowd(), crowd.get_agent_ids()], [OK, ids], "after loading")


func test_relay_updates_by_hand() -> void:
	var client := add_crowd({replica = true})
	var crowd := await cook("Over your own", {client = client}, "multiplayer")
	level.server = crowd
	await start_of(client)
	crowd.population = 100
	for turn in 5:
		level.relay(2, Vector3.ZERO)
	expect.equal(client.get_agent_ids(), crowd.get_agent_ids(), "people")


func test_play_turns_in_lockstep() -> void:
	var crowd := await cook("Lockstep", {}, "multiplayer")
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	var commands: Array[Dictionary] = [{ids = ids, target = Vector3(9, 0, 0)}]
	var save := crowd.save_state()
	var first: int = level.play_turn(commands)
	level.join_late(save)
	expect.equal([level.play_turn(commands), crowd.get_tick()], [first, 3], "the same turn")


func test_the_street_musician_draws_a_ring() -> void:
	var crowd: CrowdManager = level.get_node("CrowdManager")
	var musician := Build.made(
		load("res://addons/gentio/examples/street_musician.gd").new(), {pitch = player}
	)
	crowd.add_child(musician)
	crowd.population = 250
	root.add_child(level)
	await start_of(crowd)
	for tune in 5:
		musician.play_tune()
		crowd.advance(5.0)
	var ring := with_state(crowd, &"holding").filter(func(id): return where(crowd, id).length() > 1)
	expect.between(ring.size(), 10, 18, "listeners")
	for id: int in ring:
		expect.between(where(crowd, id).length(), 1.5, 3.7, "metres from the musician")
		expect.between(
			crowd.get_headings([id])[0].dot(-where(crowd, id).normalized()), 0.5, 1.01, "facing"
		)


func test_the_patrol_goes_from_post_to_post() -> void:
	var crowd: CrowdManager = level.get_node("CrowdManager")
	var patrol: CrowdBehavior = load("res://addons/gentio/examples/patrol.gd").new()
	patrol.posts.assign([player, add(Node3D.new(), {position = Vector3(10, 0, 0)})])
	crowd.add_child(patrol)
	root.add_child(level)
	await start_of(crowd)
	crowd.spawn(&"adult", [Vector3(5, 0, 0)])
	var arrivals := record(crowd.agent_arrived)
	crowd.advance(40.0)
	expect.between(arrivals.size(), 4, 7, "posts reached")


## Gives the level the script under the heading that begins so, and starts it.
func cook(heading: String, properties := {}, title := "recipes") -> CrowdManager:
	var page := FileAccess.get_file_as_string(
		ProjectSettings.globalize_path("res://") + "../docs/%s.md" % title
	)
	var script := GDScript.new()
	script.source_code = (
		page.get_slice("\n## " + heading, 1).get_slice("```gdscript\n", 1).get_slice("```", 0)
	)
	expect.equal(script.reload(), OK, "compiling")
	level.set_script(script)
	root.add_child(Build.made(level, properties))
	await start_of(level.get_node("CrowdManager"))
	return level.get_node("CrowdManager")
