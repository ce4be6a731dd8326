extends "res://support/case.gd"
## A game that has no threads, as most have on the web.
## Runs with the feature tag gentio_no_threads

const Machine := preload("res://support/machine.gd")

var most_threads := 0


func set_up() -> void:
	super()
	expect.that(OS.has_feature("gentio_no_threads"), "the case runs with its feature tag")
	most_threads = Machine.status("Threads")
	process_frame.connect(count_threads)


func tear_down() -> void:
	process_frame.disconnect(count_threads)
	super()


func count_threads() -> void:
	most_threads = maxi(most_threads, Machine.status("Threads"))


## A floor of 25 cells, each with a block on it.
func add_town() -> void:
	add(Build.slab(75.0))
	for index in 25:
		var corner := Vector3(index % 5 * 32 - 60, 0, floori(index / 5.0) * 32 - 60)
		add(Build.collider(AABB(corner, Vector3(6, 3, 6))))


func test_a_bake_is_spread_over_frames() -> void:
	var threads := most_threads
	add_town()
	var crowd := add_crowd({population = 200})
	var shares := {}
	var deadline := Time.get_ticks_msec() + START_LIMIT_MS
	while not crowd.is_started() and Time.get_ticks_msec() < deadline:
		if crowd.get_start_progress() < 0.7:
			shares[crowd.get_start_progress()] = true
		await process_frame
	expect.between(shares.size(), 6, 30, "the different shares of the bake that frames saw")
	expect.equal(crowd.get_agent_count(), 200, "the people")
	expect.that(not walk(crowd, Vector3(-20, 0, 7), Vector3(20, 0, 7)).is_empty(), "they get about")
	expect.equal(most_threads, threads, "the most threads")


func test_a_large_crowd_plays_and_is_baked_anew_with_no_thread() -> void:
	var threads := most_threads
	add_town()
	add(Camera3D.new(), {position = Vector3(0, 5, 30)})
	var crowd := await started_crowd({population = 5000, playing = true, thread_count = 4})
	var before := everywhere(crowd)
	await frames(20)
	expect.that(everywhere(crowd) != before, "people move")
	var beyond := Vector3(100, 0, 0)
	add(Build.collider(AABB(Vector3(74, -0.5, -75), Vector3(40, 0.5, 150))))
	crowd.rebake()
	var waited := 0
	while crowd.get_closest_ground(beyond).distance_to(beyond) > 1.0 and waited < 2000:
		waited += 1
		await process_frame
	expect.between(waited, 3, 1999, "the frames until the new ground is there")
	expect.equal(most_threads, threads, "the most threads")
