extends "res://support/case.gd"
## The debug drawing and the monitors of a running game.
## Needs a display: it looks at what is drawn.

var crowd: CrowdManager
var camera: Camera3D


func set_up() -> void:
	super()
	add(Build.plaza(20))
	add_zone(Vector3(-10, 0, 0), {child = 1.0})
	add_zone(Vector3(10, 0, 0), {adult = 1.0})
	camera = add(Camera3D.new(), {physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF})
	camera.look_at_from_position(Vector3(0, 30, 0), Vector3.ZERO, Vector3.FORWARD)
	crowd = await started_crowd({appearance = CrowdManager.APPEARANCE_CUBES})


func test_each_switch_draws_its_own_thing_and_leaves_nothing() -> void:
	var walkers := crowd.spawn(&"adult", [Vector3(-15, 0, 12)], {preferred_speed = 2.0})
	crowd.send(walkers, Vector3(15, 0, 12))
	var huddle := PackedVector3Array()
	for step in 36:
		huddle.append(Vector3(step % 6, 0, floori(step / 6.0)) * 0.6 + Vector3(0, 0, -14))
	crowd.hold(crowd.spawn(&"child", huddle))
	crowd.advance(3.0)
	var walker := where(crowd, walkers[0])
	var marks := {
		CrowdManager.DEBUG_DRAW_ROUTES: [Vector3(8, 0, 12), Vector3(8, 0, 15)],
		CrowdManager.DEBUG_DRAW_VELOCITIES: [walker + Vector3.RIGHT, walker + Vector3.RIGHT * 4],
		CrowdManager.DEBUG_DRAW_CELLS: [Vector3(-10, 0, 9), Vector3(25, 0, 0)],
		CrowdManager.DEBUG_DRAW_DENSITY: [Vector3(-0.7, 0, -12.5), Vector3(-6, 0, -12.5)],
		CrowdManager.DEBUG_DRAW_GROUND: [Vector3(18, 0, 18), Vector3(22, 0, 18)],
	}
	var plain := await picture()
	for flag: int in marks:
		crowd.debug_draw = flag
		var drawn := await picture()
		var changes: Array = marks[flag].map(differs.bind(plain, drawn))
		expect.equal(changes, [true, false], "what flag %d changes" % flag)
	crowd.debug_draw = 0
	expect.that((await picture()).get_data() == plain.get_data(), "nothing is left")


func test_tiles_gaps_and_low_ceilings_are_drawn() -> void:
	add(Build.slab(20))
	for z: float in [-20.0, 0.3]:
		add(Build.collider(AABB(Vector3(-0.2, 0, z), Vector3(0.4, 3, 19.7))))
	add(Build.collider(AABB(Vector3(6, 1.5, 6), Vector3(6, 0.2, 6))))
	crowd.ground_source = CrowdManager.GROUND_BAKE
	crowd.restart()
	await start_of(crowd)
	var plain := await picture()
	var spots := [Vector3.ZERO, Vector3(9, 0, 9), Vector3(-9, 0, 9), Vector3(24, 0, 0)]
	for row: Array in [
		[CrowdManager.DEBUG_DRAW_TILES, [true, true, true, false]],
		[CrowdManager.DEBUG_DRAW_CLEARANCE, [true, true, false, false]],
	]:
		crowd.debug_draw = row[0]
		expect.equal(spots.map(differs.bind(plain, await picture())), row[1], "flag %d" % row[0])


func test_seats_and_queues_are_drawn_with_the_cells() -> void:
	var bench := add_zone(Vector3(0, 0, 10), {adult = 1.0}, {activity = LcpZone.ACTIVITY_SIT})
	var seat: Marker3D = Build.made(Marker3D.new(), {position = Vector3(2, 0, 3)})
	bench.add_child(seat)
	var stall := add_zone(Vector3(0, 0, -10), {adult = 1.0}, {activity = LcpZone.ACTIVITY_QUEUE})
	crowd.debug_draw = CrowdManager.DEBUG_DRAW_CELLS
	crowd.advance(TICK)
	var before := await picture()
	var line: Path3D = Build.made(Path3D.new(), {curve = Curve3D.new()})
	line.curve.add_point(Vector3(0, 0, 1))
	line.curve.add_point(Vector3(0, 0, 8))
	stall.add_child(line)
	seat.position.x = -2
	crowd.advance(TICK)
	var spots := [Vector3(-2, 0, 13), Vector3(0, 0, -3), Vector3(0, 0, 13)]
	expect.equal(spots.map(differs.bind(before, await picture())), [true, true, false], "changes")


func test_clusters_are_drawn_round_their_stand_ins() -> void:
	var file := PackedVector3Array()
	for step in 24:
		file.append(Vector3(step % 6 - 18, 0, floori(step / 6.0)))
	Build.made(crowd, {lod_clustering = CrowdManager.CLUSTERING_ALWAYS, lod_full_pixels = 2000.0})
	crowd.lod_full_distance = 1.0
	crowd.send(crowd.spawn(&"adult", file, {preferred_speed = 1.3}), Vector3(18, 0, 2))
	crowd.advance(6.0)
	expect.that(crowd.get_lod_stats().clusters > 0, "there are clusters")
	var plain := await picture()
	crowd.debug_draw = CrowdManager.DEBUG_DRAW_CLUSTERS
	expect.that((await picture()).get_data() != plain.get_data(), "they are drawn")


func test_a_click_picks_a_person_and_shows_their_card() -> void:
	var ids := crowd.spawn(&"adult", [Vector3(3, 0, 9), Vector3(4, 0, 9)])
	crowd.debug_draw = CrowdManager.DEBUG_DRAW_PICKING
	var plain := await picture()
	for trial: Array in [[Vector3(0, 0, -9), -1], [Vector3(4, 1, 9), ids[1]]]:
		var at := camera.unproject_position(trial[0])
		root.warp_mouse(at)
		for is_pressed: bool in [true, false]:
			var click := {button_index = MOUSE_BUTTON_LEFT, position = at, pressed = is_pressed}
			Input.parse_input_event(Build.made(InputEventMouseButton.new(), click))
			await frames(2)
		expect.equal(crowd.debug_agent, trial[1], "who is picked")
	expect.that(differs(Vector3(4, 0, 6), plain, await picture()), "the card is above them")
	crowd.despawn([ids[1]])
	expect.that(not differs(Vector3(4, 0, 6), plain, await picture()), "it goes with them")


func test_the_card_shows_someones_day_and_needs() -> void:
	var day := {name = "Clerk", schedule = {8: "", 17: ""}, needs = {rest = 1e6}}
	var clerk: AgentRole = Build.made(AgentRole.new(), day)
	add_zone(Vector3(0, 0, -10), {}, {satisfies = {rest = 1.0}})
	crowd.time_of_day = 12
	crowd.add_child(clerk)
	var id := crowd.spawn(&"Clerk", [Vector3(4, 0, 9)])[0]
	crowd.hold([id])
	for is_picked: bool in [false, true]:
		crowd.debug_agent = id if is_picked else -1
		var changes := {
			"a need": func(): crowd.set_need([id], &"rest", 0.5 if is_picked else 0.1),
			"the hour": func(): crowd.time_of_day = 12 if is_picked else 22,
		}
		for what: String in changes:
			var before := await picture()
			changes[what].call()
			var has_changed := before.get_data() != (await picture()).get_data()
			expect.equal(has_changed, is_picked, "whether %s shows" % what)
	expect.take_messages()


func test_monitors_sum_the_crowds_and_go_with_the_last() -> void:
	var second := await started_crowd({name = "Second", population = 30})
	crowd.population = 12
	crowd.advance(1.0)
	expect.equal(Performance.get_custom_monitor("Gentio/People"), 42.0, "people")
	expect.equal(
		Performance.get_custom_monitor("Gentio/Tick (ms)"), crowd.get_tick_cost_ms(), "cost"
	)
	second.free()
	expect.equal(Performance.get_custom_monitor("Gentio/People"), 12.0, "people of one crowd")
	crowd.free()
	expect.equal(Performance.get_custom_monitor_names(), [], "monitors with no crowd")


func picture() -> Image:
	await frames(2)
	await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


## Whether two pictures differ within a few pixels of `point`.
func differs(point: Vector3, before: Image, after: Image) -> bool:
	var area := Rect2i(camera.unproject_position(point), Vector2i.ONE).grow(3)
	return before.get_region(area).get_data() != after.get_region(area).get_data()
