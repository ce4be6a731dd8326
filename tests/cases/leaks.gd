extends "res://support/life_case.gd"
## A level that is loaded and freed over and over.

const Machine := preload("res://support/machine.gd")
const Puppet := preload("res://support/puppet.gd")

const LOADS := 200
## By then Godot's own pools and caches have their size.
const WARM := 40
## Bytes by which Godot's heap, and the process, may have grown over the other 160.
const HEAP_SLACK := 16_000
const PROCESS_SLACK := 12_000_000

## The census once warm, and at the end. Both tests judge the same loads.
var before := {}
var after := {}


func test_loading_and_freeing_a_level_leaks_nothing_of_godots() -> void:
	await load_and_free()
	expect_no_growth("objects")
	expect_no_growth("resources")
	expect_no_growth("heap", HEAP_SLACK)
	expect.between(after.orphans - before.orphans, -INF, 0, "growth of orphans")


func test_loading_and_freeing_a_level_leaks_no_memory_or_thread_of_the_process() -> void:
	if OS.get_name() != "Linux":
		return expect.skip("it reads the process's memory and threads from Linux's /proc")
	await load_and_free()
	expect_no_growth("process", PROCESS_SLACK)
	expect_no_growth("threads")


func expect_no_growth(kind: String, slack := 0) -> void:
	expect.that(before[kind] > 0 and after[kind] > 0, "there is no measure of " + kind)
	expect.between(after[kind] - before[kind], -INF, slack, "growth of " + kind)


func load_and_free() -> void:
	if not after.is_empty():
		return
	var market: PackedScene = load("res://samples/market.tscn")
	var character := Puppet.baked()
	var stand_in := scene_of(Node3D.new())
	for turn in LOADS:
		if turn == WARM:
			before = await census()
		var scene := add(market.instantiate())
		var crowd: CrowdManager = scene.get_node("Crowd")
		Build.made(crowd, {population = 2000, thread_count = 2, promotion_scene = stand_in})
		scene.add_child(Build.made(Camera3D.new(), {position = Vector3(0, 2, 12)}))
		scene.get_child(-1).add_to_group(&"gentio_player")
		if turn % 10 == 0:
			crowd.appearance = CrowdManager.APPEARANCE_HUMANOIDS
			crowd.get_node("Goose").characters.append(character)
		# Some are freed in the middle of their start.
		if turn % 4 != 3:
			await start_of(crowd)
			crowd.set_agent_data(1, &"bag", RefCounted.new())
			crowd.playing = true
		await frames(3)
		scene.free()
	after = await census()
	print("note %s, then %s" % [before, after])


func census() -> Dictionary:
	await frames(10)
	OS.delay_msec(300)
	await frames(10)
	return {
		objects = Performance.get_monitor(Performance.OBJECT_COUNT),
		resources = Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT),
		orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT),
		heap = OS.get_static_memory_usage(),
		process = Machine.status("VmRSS") * 1024,
		threads = Machine.status("Threads"),
	}
