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


func test_loading_and_freeing_a_level_leaks_nothing() -> void:
	var market: PackedScene = load("res://samples/market.tscn")
	var character := Puppet.baked()
	var stand_in := scene_of(Node3D.new())
	var before := {}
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
	var after := await census()
	print("note %s, then %s" % [before, after])
	for kind: String in before:
		var slack: int = {heap = HEAP_SLACK, process = PROCESS_SLACK}.get(kind, 0)
		expect.between(after[kind] - before[kind], -INF, slack, "growth of " + kind)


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
