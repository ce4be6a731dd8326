extends "res://support/case.gd"
## Loading, building and freeing every class on Godot's threads.

const Puppet := preload("res://support/puppet.gd")

const FOLDER := "user://threads/"
const GATE := Vector3(-10, 0, 10)
const BEHAVIOR := """extends CrowdBehavior
var decided := 0
func _decide(_crowd: CrowdManager, ids: PackedInt64Array) -> void:
	decided += ids.size()
"""

var baked_ground: PackedByteArray


## Does a job once, after the other nodes have been processed.
class Late:
	extends Node
	var job: Callable

	func _process(_delta: float) -> void:
		if job:
			job.call()
			job = Callable()


## The scenery stays on the main thread: Godot's own CSG crashes when it is freed on another.
func set_up() -> void:
	super()
	DirAccess.make_dir_recursive_absolute(FOLDER)
	var sample: Node = load("res://samples/baked_yard_1.tscn").instantiate()
	baked_ground = sample.get_node("Crowd")._baked_ground
	sample.get_node("Crowd").free()
	add(sample)


func tear_down() -> void:
	super()
	for file in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER + file)
	DirAccess.remove_absolute(FOLDER)


func test_the_scene_holds_every_class() -> void:
	var town: Node = load(write_town("tscn")).instantiate()
	var held := town.find_children("*").map(func(node: Node): return node.get_class())
	held.append(town.get_node("Crowd/Guest").characters[0].get_class())
	town.free()
	for title in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION:
			expect.that(title in held or title.begins_with("Gentio"), "add to the town: " + title)


func test_a_level_from_the_background_runs_as_one_from_the_main_thread() -> void:
	for format: String in ["tscn", "scn"]:
		var path := write_town(format)
		var usual := await outcome_of(load(path).instantiate())
		for has_sub_threads: bool in [false, true]:
			expect.that(not ResourceLoader.has_cached(FOLDER + "puppet.res"), "it is loaded anew")
			ResourceLoader.load_threaded_request(path, "", has_sub_threads)
			while (
				ResourceLoader.load_threaded_get_status(path)
				== ResourceLoader.THREAD_LOAD_IN_PROGRESS
			):
				await process_frame
			# Godot 4.6 leaks a request that is collected before its thread has let go of it.
			OS.delay_msec(200)
			var scene: PackedScene = ResourceLoader.load_threaded_get(path)
			var town: Node = await on_worker(scene.instantiate)
			var twin: Node = await on_worker(town.duplicate)
			expect.that(await outcome_of(town) == usual, "the same crowd")
			expect.that(await outcome_of(twin) == usual, "the same crowd in a duplicate")
			scene = null


func test_workers_build_and_free_copies_of_a_level_that_is_playing() -> void:
	var scene: PackedScene = load(write_town("scn"))
	var town := settle(scene.instantiate())
	await start_of(town.get_node("Crowd"))
	town.get_node("Crowd").playing = true
	await frames(2)
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var churn := func() -> void:
		for turn in 50:
			var copy := scene.instantiate()
			copy.get_node("Crowd/Guest").characters[0].duplicate()
			copy.get_node("Stall").apply_preset(LcpZone.PRESET_BAR)
			copy.free()
	var threads := [Thread.new(), Thread.new(), Thread.new()]
	threads.map(func(thread: Thread): thread.start(churn))
	while threads.any(func(thread: Thread): return thread.is_alive()):
		await process_frame
	threads.map(func(thread: Thread): thread.wait_to_finish())
	expect.equal(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), orphans, "orphans")
	var curve: Curve = town.get_node("Pond").hourly_interest
	expect.equal(curve.changed.get_connections().size(), 1, "the zones that listen to the curve")


func test_a_curve_that_was_set_on_a_worker_is_followed_in_play() -> void:
	var scene: PackedScene = load(write_town("scn"))
	var town := settle(await on_worker(scene.instantiate))
	var crowd: CrowdManager = town.get_node("Crowd")
	var pond: LcpZone = town.get_node("Pond")
	await start_of(crowd)
	for factor: float in [0.0, 1.0, 0.0]:
		var edit := pond.hourly_interest.set_point_value.bind(0, factor)
		if factor > 0:
			edit.call()
		else:
			await on_worker(edit)
		crowd.advance(120)
		expect.equal(not pond.get_visitors().is_empty(), factor > 0, "visitors at %d" % factor)


func test_a_level_that_has_played_is_freed_on_a_worker() -> void:
	var scene: PackedScene = load(write_town("scn"))
	var listeners := node_added.get_connections().size()
	var town := settle(scene.instantiate())
	var crowd: CrowdManager = town.get_node("Crowd")
	await start_of(crowd)
	var ids := crowd.get_agent_ids()
	var spare := crowd.promote(ids[0])
	crowd.promote(ids[1])
	crowd.demote(ids[0])
	crowd.playing = true
	await frames(5)
	expect.that(node_added.get_connections().size() > listeners, "the crowd listens to the tree")
	level.remove_child(town)
	await on_worker(town.free)
	await frames(2)
	expect.that(not is_instance_valid(crowd) and not is_instance_valid(spare), "all is freed")
	expect.equal(node_added.get_connections().size(), listeners, "the tree's listeners")


func test_a_crowd_is_freed_in_the_frame_in_which_it_leaves_the_tree() -> void:
	var late := add(Late.new(), {process_priority = 1})
	for turn in 12:
		var crowd := add_crowd({population = 50, playing = true, _baked_ground = baked_ground})
		var worker := Thread.new()
		await frames(turn % 4)
		late.job = func() -> void:
			level.remove_child(crowd)
			if turn % 3 == 0:
				crowd.free()
			else:
				worker.start(crowd.free)
		await frames(2)
		if worker.is_started():
			worker.wait_to_finish()
		expect.that(not is_instance_valid(crowd), "it is freed")


## Frames go on meanwhile.
func on_worker(job: Callable) -> Variant:
	var results := []
	var task := WorkerThreadPool.add_task(func() -> void: results.append(job.call()))
	while not WorkerThreadPool.is_task_completed(task):
		await process_frame
	WorkerThreadPool.wait_for_task_completion(task)
	return results[0]


func settle(town: Node) -> Node:
	expect.equal(town.get_node("Crowd").level, town, "the level that the scene names")
	town.get_node("Crowd").level = level
	return add(town)


## Where everyone is after a while. Checks that each part of the town does its work, and frees it.
func outcome_of(town: Node) -> PackedVector3Array:
	var crowd: CrowdManager = settle(town).get_node("Crowd")
	await frames(2)
	expect.that(crowd.is_started(), "it starts at once, on the saved ground")
	crowd.advance(30)
	var id := crowd.get_agent_ids()[0]
	expect.that(crowd.get_agent_count() > crowd.population, "the source lets people in")
	expect.that(not town.get_node("Pond").get_visitors().is_empty(), "the pond has visitors")
	expect.that(town.get_node("Crowd/Guest/Habit").decided > 0, "the behaviour decides")
	expect.that(crowd.get_agent_looks(id).character != null, "people wear the character")
	expect.that(crowd.promote(id) is Marker3D, "the promotion scene stands in")
	var positions := everywhere(crowd)
	town.free()
	return positions


## Saves a level with every class, some of whose resources are files of their own. Returns its path.
func write_town(format: String) -> String:
	FileAccess.open(FOLDER + "habit.gd", FileAccess.WRITE).store_string(BEHAVIOR)
	var town := Node3D.new()
	var curve := Curve.new()
	curve.add_point(Vector2(0, 1))
	var pond := put(town, LcpZone.new(), {name = "Pond", position = Vector3(-8, 0, 0)})
	Build.made(pond, {interests = {host = 1.0}, hourly_interest = filed(curve, "hours.tres")})
	var stall := put(town, LcpZone.new(), {name = "Stall", position = Vector3(8, 0, 0)})
	stall.hourly_interest = curve.duplicate()
	put(town, CrowdSource.new(), {position = GATE, roles = {Guest = 1}, destination = stall})
	var bench := put(town, LcpZone.new(), {name = "Bench", position = Vector3(8, 0, 8)})
	bench.activity = LcpZone.ACTIVITY_SIT
	put(bench, CrowdSeats.new(), {rows = 1, columns = 3, builds_stand = true})
	stall.next_zones = [bench]
	put(town, CrowdArea.new(), {position = GATE, travel_cost = 1.5})
	put(town, CrowdPost.new(), {position = GATE + Vector3.RIGHT * 3})
	put(
		town,
		CrowdLink.new(),
		{start_position = Vector3(-8, 0, 8), end_position = Vector3(-8, 0, 6)}
	)
	var crowd := put(town, CrowdManager.new(), {name = "Crowd", population = 30, playing = false})
	Build.made(crowd, {level = town, time_of_day = 12, _baked_ground = baked_ground})
	crowd.material_override = filed(StandardMaterial3D.new(), "finish.tres")
	crowd.promotion_scene = filed(packed(Marker3D.new()), "stand_in.tscn")
	put(crowd, CrowdSynchronizer.new(), {name = "Sync"})
	var guest := put(crowd, AgentRole.new(), {name = "Guest", former_names = ["Host"]})
	guest.characters = [filed(Puppet.baked(), "puppet.res"), Puppet.baked(Puppet.of_bones())]
	put(guest, load(FOLDER + "habit.gd").new(), {name = "Habit"})
	var path := FOLDER + "town." + format
	ResourceSaver.save(packed(town), path)
	return path


func put(parent: Node, node: Node, properties: Dictionary) -> Node:
	parent.add_child(Build.made(node, properties), true)
	node.owner = parent.owner if parent.owner else parent
	return node


func packed(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene


func filed(resource: Resource, file: String) -> Resource:
	ResourceSaver.save(resource, FOLDER + file)
	resource.take_over_path(FOLDER + file)
	return resource
