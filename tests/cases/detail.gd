extends "res://support/case.gd"
## The level of detail, steering models and moving obstacles, as a scene sets them.

const Drawn := preload("res://support/drawn.gd")


func test_the_grade_follows_cameras_and_marked_nodes() -> void:
	add(Build.plaza(300))
	var crowd := await started_crowd()
	crowd.hold(crowd.spawn(&"adult", [Vector3(-200, 0, 0), Vector3(0, 0, 0), Vector3(200, 0, 0)]))
	expect.equal(at_full_detail(crowd), 0, "with nothing that watches")
	add(Camera3D.new(), {position = Vector3(0, 2, 5)})
	expect.equal(at_full_detail(crowd), 1, "with a camera")
	add(Node3D.new(), {position = Vector3(195, 0, 0)}).add_to_group(&"gentio_focus")
	expect.equal(at_full_detail(crowd), 2, "with a marked node too")
	var half: SubViewport = add(SubViewport.new(), {size = Vector2i(640, 720)})
	half.add_child(Build.made(Camera3D.new(), {position = Vector3(-200, 2, 30)}))
	expect.equal(at_full_detail(crowd), 3, "with a split screen")
	half.own_world_3d = true
	expect.equal(at_full_detail(crowd), 2, "when that shows another world")
	crowd.lod_enabled = false
	expect.equal(at_full_detail(crowd), 3, "with the level of detail off")


func test_only_cubes_that_a_camera_sees_are_written() -> void:
	add(Build.plaza(100))
	var crowd := await started_crowd({appearance = CrowdManager.APPEARANCE_CUBES})
	crowd.hold(crowd.spawn(&"adult", [Vector3(0, 0, -20), Vector3(1, 0, -30), Vector3(0, 0, 20)]))
	expect.equal(await cubes(crowd), 0, "with no camera")
	var camera: Camera3D = add(Camera3D.new(), {position = Vector3.UP})
	expect.equal(await cubes(crowd), 2, "ahead")
	camera.rotation.y = PI
	expect.equal(await cubes(crowd), 1, "behind, with no tick between")
	camera.set_orthogonal(200, 0.1, 500)
	camera.look_at_from_position(Vector3.UP * 100, Vector3.ZERO, Vector3.FORWARD)
	expect.equal(await cubes(crowd), 3, "on a map")
	camera.position.x = 1000
	crowd.lod_enabled = false
	expect.equal(await cubes(crowd), 3, "with the level of detail off")


func test_clusters_follow_their_settings() -> void:
	add(Build.plaza(200))
	var crowd := await started_crowd({lod_clustering = CrowdManager.CLUSTERING_ALWAYS})
	var points: PackedVector3Array = []
	for i in 400:
		points.append(Vector3(i % 20, 0, floori(i / 20.0)) * 1.5)
	crowd.send(crowd.spawn(&"adult", points), Vector3(190, 0, 15), 10.0)
	for row: Array in [[16, 300, 400], [1, 0, 0], [2, 200, 400]]:
		crowd.lod_cluster_size = row[0]
		crowd.advance(3.0)
		var stats := crowd.get_lod_stats()
		expect.between(stats.clustered, row[1], row[2], "people in clusters of up to %d" % row[0])
		expect.that(stats.clustered <= row[0] * stats.clusters, "none is larger")


func test_a_budget_with_time_to_spare_raises_the_detail_and_a_tight_one_lowers_it() -> void:
	add(Build.plaza(40))
	var crowd := await started_crowd({population = 200, frame_budget_ms = 10_000.0})
	crowd.advance(20.0)
	expect.equal(at_full_detail(crowd), 200, "with time to spare")
	crowd.frame_budget_ms = 1e-6
	crowd.advance(10.0)
	expect.equal(at_full_detail(crowd), 0, "with none")


func test_ticks_that_overlap_the_frame_give_the_same_crowd_and_signals() -> void:
	add(Build.plaza(60))
	add_zone(Vector3.ZERO, {young = 1.0})
	var crowds: Array[CrowdManager] = []
	var entries := []
	for threads in [1, 2]:
		crowds.append(await started_twin({population = 2000, thread_count = threads}))
		entries.append(record(crowds[-1].agent_entered_zone))
	for is_playing: bool in [true, false]:
		for crowd in crowds:
			crowd.playing = is_playing
		await frames(300 if is_playing else 2)
	expect.that(everywhere(crowds[0]) == everywhere(crowds[1]), "the same positions")
	expect.that(entries[0] == entries[1] and entries[0].size() > 5, "the same entries")
	crowds[1].playing = true
	await frames(3)
	crowds[1].free()


func test_every_model_avoids_an_obstacle_that_is_added_and_moved_in_play() -> void:
	add(Build.plaza())
	for steering in 4:
		var crowd := await started_crowd({}, [{name = "Walker", steering = steering}])
		var id := crowd.spawn(&"Walker", [Vector3(-8, 0, 0)])[0]
		crowd.send([id], Vector3(8, 0, 0))
		var player: Node3D = add(
			Node3D.new(), {position = Vector3(8, 0.9, 0), scale = Vector3.ONE * 2}
		)
		player.add_child(Build.made(NavigationObstacle3D.new(), {radius = 0.4}))
		var closest := INF
		for tick in 480:
			player.position.x -= 2.0 * TICK
			crowd.advance(TICK)
			closest = minf(
				closest, (where(crowd, id) + Vector3.UP * 0.9).distance_to(player.position)
			)
		expect.between(closest, 0.95, 2.2, "closest approach with model %d" % steering)
		expect.near(where(crowd, id), Vector3(8, 0, 0), 0.7, "where they end")
		player.free()
		crowd.advance(TICK)
		crowd.free()


func at_full_detail(crowd: CrowdManager) -> int:
	crowd.advance(1.0)
	return crowd.get_lod_stats().grades[0]


func cubes(crowd: CrowdManager) -> int:
	await frames(2)
	return Drawn.count(crowd)
