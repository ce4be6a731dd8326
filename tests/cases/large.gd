extends "res://support/case.gd"
## Crowds and scenes so large that their work is spread over threads and frames.

const Drawn := preload("res://support/drawn.gd")


func test_the_start_shows_its_progress() -> void:
	add(Build.slab(100))
	var crowd := add_crowd({population = 6000})
	var seen := [crowd.get_start_progress()]
	var deadline := Time.get_ticks_msec() + START_LIMIT_MS
	while not crowd.is_started() and Time.get_ticks_msec() < deadline:
		expect.between(crowd.get_start_progress(), seen[-1], 0.999, "the progress before the start")
		seen.append(crowd.get_start_progress())
		OS.delay_msec(1)
		await process_frame
	expect.equal([seen[0], crowd.get_start_progress()], [0.0, 1.0], "the first and the last")
	expect.that(seen[-1] > 0.5, "it has got far just before the end")
	expect.equal(crowd.get_agent_count(), 6000, "people")


func test_one_of_many_obstacles_at_rest_is_noticed_when_it_moves() -> void:
	add(Build.plaza(60))
	var obstacles := []
	for index in 700:
		var at := Vector3(index % 50 * 2 - 50, 0, index / 50 * 2 + 20)
		obstacles.append(add(NavigationObstacle3D.new(), {position = at, radius = 0.5}))
	var crowd := await started_crowd({playing = true})
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	crowd.hold(ids)
	await frames(20)
	obstacles[650].position = Vector3(0.1, 0, 0)
	await frames(90)
	expect.between(where(crowd, ids[0]).distance_to(Vector3(0.1, 0, 0)), 0.5, 2.0, "their distance")


func test_one_of_many_zones_at_rest_is_noticed_when_a_property_changes() -> void:
	add(Build.plaza(60))
	var zones := []
	for index in 400:
		zones.append(add_zone(Vector3(index % 20 * 5 - 50, 0, index / 20 * 5 - 50), {}))
	var crowd := await started_crowd({playing = true})
	crowd.spawn(&"adult", [zones[333].position + Vector3.RIGHT])
	await frames(20)
	zones[333].interests["adult"] = 1.0
	await frames(600)
	expect.equal(zones[333].get_visitors().size(), 1, "visitors")


func test_a_long_advance_notices_any_of_many_zones() -> void:
	add(Build.plaza(60))
	var zones := []
	for index in 400:
		zones.append(add_zone(Vector3(index % 20 * 5 - 50, 0, index / 20 * 5 - 50), {}))
	var crowd := await started_crowd()
	for index: int in [20, 150, 280, 390]:
		crowd.spawn(&"adult", [zones[index].position + Vector3.RIGHT])
		crowd.advance(TICK)
		zones[index].interests["adult"] = 1.0
		crowd.advance(8.0)
		expect.equal(zones[index].get_visitors().size(), 1, "visitors of zone %d" % index)
		crowd.despawn(crowd.get_agent_ids())


func test_frames_give_the_crowd_that_advance_gives() -> void:
	add(Build.plaza(60))
	var played := await started_crowd({population = 2000, lod_enabled = false})
	var advanced := await started_twin({population = 2000, lod_enabled = false})
	var before := everywhere(played)
	played.playing = true
	await frames(40)
	played.playing = false
	await frames(3)
	var reached := everywhere(played)
	var ticks := 0
	while everywhere(advanced) != reached and ticks < 30:
		advanced.advance(TICK)
		ticks += 1
	expect.that(reached != before and ticks < 30, "one of the ticks has everyone in the same place")


func test_nothing_is_uploaded_while_nothing_changes() -> void:
	add(Build.plaza(40))
	add(Camera3D.new(), {position = Vector3(0, 90, 0), rotation_degrees = Vector3.LEFT * 90})
	var crowd := await started_crowd({population = 2000, playing = true})
	await frames(10)
	crowd.playing = false
	await frames(60)
	var uploaded: int = crowd.get_lod_stats().uploaded
	await frames(10)
	expect.equal(crowd.get_lod_stats().uploaded, uploaded, "bytes after a pause")
	expect.equal(Drawn.count(crowd, "*Impostor"), 2000, "those drawn")
	crowd.playing = true
	await frames(10)
	expect.that(crowd.get_lod_stats().uploaded > uploaded, "more once it plays")
