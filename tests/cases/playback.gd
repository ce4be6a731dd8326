extends "res://support/case.gd"
## Time and drawing. Frames last a sixtieth of a second.

const Drawn := preload("res://support/drawn.gd")


func set_up() -> void:
	super()
	add(Camera3D.new(), {position = Vector3.UP * 100, rotation_degrees = Vector3.LEFT * 90})


func add_crowd(properties := {}, roles: Array[Dictionary] = []) -> CrowdManager:
	return super(properties.merged({appearance = CrowdManager.APPEARANCE_CUBES}), roles)


func test_advance_runs_whole_ticks_and_carries_the_rest() -> void:
	add(Build.plaza())
	var whole := await started_twin({population = 20})
	var pieces := await started_crowd({population = 20})
	var before := everywhere(pieces)
	pieces.advance(0.01)
	expect.that(everywhere(pieces) == before, "a third of a tick moves nobody")
	for piece in 199:
		pieces.advance(0.01)
	whole.advance(2.0)
	await frames(5)
	expect.that(everywhere(pieces) == everywhere(whole), "200 pieces make the same two seconds")
	expect.that(whole.get_tick_cost_ms() > 0, "a tick has a cost")


func test_time_scale_and_tick_rate_keep_speeds_true() -> void:
	var crowd := await walking_crowd()
	for row: Array in [[1.0, 30], [3.0, 30], [0.5, 120], [2.0, 10]]:
		Engine.time_scale = row[0]
		crowd.tick_rate = row[1]
		await frames(15)
		var from := drawn(crowd)[0].origin.x
		await frames(60)
		var metres := drawn(crowd)[0].origin.x - from
		expect.between(metres / row[0], 0.95, 1.05, "speed at scale and rate %s" % [row])


func test_drawing_moves_evenly_between_ticks() -> void:
	var crowd := await walking_crowd({tick_rate = 10})
	for frame in 20:
		var from := drawn(crowd)[0].origin.x
		await process_frame
		expect.between((drawn(crowd)[0].origin.x - from) * 60, 0.9, 1.1, "speed in a frame")


func test_pause_stops_the_crowd_unless_its_process_mode_says_otherwise() -> void:
	var crowd := await walking_crowd()
	paused = true
	await frames(2)
	var frozen := drawn(crowd)
	await frames(10)
	expect.equal(drawn(crowd), frozen, "what is drawn in the pause")
	crowd.process_mode = Node.PROCESS_MODE_ALWAYS
	await frames(10)
	expect.that(drawn(crowd) != frozen, "it moves when it always processes")


func test_a_crowd_starts_in_a_paused_game() -> void:
	paused = true
	add(Build.slab())
	expect.equal(drawn(await started_crowd({population = 7})).size(), 7, "cubes")


func test_a_cube_has_its_persons_place_size_heading_and_colour() -> void:
	add(Build.plaza())
	var elsewhere := Transform3D(Basis(Vector3.UP, 1.0).scaled(Vector3.ONE * 3), Vector3(5, 6, 7))
	var crowd := await started_crowd(
		{transform = elsewhere}, [{name = "Guard", color = Color.ORANGE}]
	)
	var ids := crowd.spawn(&"Guard", [Vector3(2, 0, 3)], {height = 1.9})
	crowd.hold(ids)
	crowd.face(ids, Vector3(12, 0, 13))
	crowd.advance(3.0)
	var cube := drawn(crowd)[0]
	expect.near(cube.origin, Vector3(2, 0, 3), 0.01, "its foot")
	expect.near(cube.basis.y, Vector3.UP * 1.9, 0.01, "its height")
	expect.near(-cube.basis.z.normalized(), Vector3(1, 0, 1).normalized(), 0.05, "its front")
	expect.between(cube.basis.x.length(), 0.3, 0.7, "its width")
	expect.that(cube.basis.determinant() > 0, "it is not inside out")
	expect.equal(colour(crowd), Color.ORANGE, "its colour")
	crowd.get_node("Guard").color = Color.TEAL
	crowd.advance(TICK)
	expect.equal(colour(crowd), Color.TEAL, "its colour once the role's has changed")


func test_the_cubes_follow_the_count_and_lie_in_their_box() -> void:
	add(Build.plaza(30))
	var crowd := await started_crowd()
	for count: int in [1, 1000, 10, 0, 300]:
		crowd.population = count
		await frames(2)
		var cubes := drawn(crowd)
		var box := cubes_of(crowd).multimesh.custom_aabb
		var is_in_box := func(cube: Transform3D): return box.has_point(cube * Vector3(0.5, 1, 0.5))
		expect.equal(cubes.size(), count, "cubes")
		expect.that(cubes.all(is_in_box), "all of %d are in the box" % count)


func test_the_cubes_are_not_saved_or_duplicated() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 5})
	var scene := PackedScene.new()
	scene.pack(crowd)
	expect.equal(scene.get_state().get_node_count(), 1, "nodes saved")
	var copy: CrowdManager = add(crowd.duplicate())
	await start_of(copy)
	expect.equal([copy.get_child_count(true), drawn(copy).size()], [1, 5], "its children and cubes")


## One person who walks east at a metre a second.
func walking_crowd(properties := {}) -> CrowdManager:
	add(Build.plaza(40))
	var crowd := await started_crowd(properties.merged({playing = true}))
	var ids := crowd.spawn(&"adult", [Vector3(-30, 0, 0)], {preferred_speed = 1.0})
	crowd.send(ids, Vector3(35, 0, 0))
	crowd.advance(4.0)
	await frames(2)
	return crowd


func cubes_of(crowd: CrowdManager) -> MultiMeshInstance3D:
	return crowd.find_children("", "MultiMeshInstance3D", false, false)[0]


## The cubes' global transforms.
func drawn(crowd: CrowdManager) -> Array[Transform3D]:
	var node := cubes_of(crowd)
	var cubes: Array[Transform3D] = []
	for floats in Drawn.instances(node):
		var axes := range(4).map(
			func(at: int): return Vector3(floats[at], floats[at + 4], floats[at + 8])
		)
		cubes.append(node.global_transform * Transform3D(axes[0], axes[1], axes[2], axes[3]))
	return cubes


func colour(crowd: CrowdManager) -> Color:
	var floats := Drawn.instances(cubes_of(crowd))[0]
	return Color(floats[12], floats[13], floats[14], floats[15])
