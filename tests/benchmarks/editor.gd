@tool
extends "res://support/editor_case.gd"
## What the editor's tools cost on a town of 12 by 12 blocks. After `cargo xtask test`, run
## godot --headless --editor --path tests -- --case=res://benchmarks/editor.gd

const BLOCKS := 12
const PITCH := 28.0
const ZONES := 200
const FRAMES := 100


func test_dragging_one_of_200_zones() -> void:
	var square: Node = scene.get_node("Square")
	square.get_node("Floor").size = Vector3(BLOCKS * PITCH, 1, BLOCKS * PITCH)
	for block in BLOCKS * BLOCKS:
		var cell := Vector3(block % BLOCKS, 0, floori(float(block) / BLOCKS))
		var corner := (cell - Vector3(0.5, 0, 0.5) * BLOCKS) * PITCH + Vector3(5, 0, 5)
		square.add_child(Build.mesh(AABB(corner, Vector3(18, 9, 18))))
	crowd.bake_bounds = AABB()
	tools.context.levels.doubt_grounds()
	var began := Time.get_ticks_usec()
	await ground()
	print("reading the ground: %.0f ms" % since(began))
	began = Time.get_ticks_usec()
	var zones: Array = tools.context.levels.lay_out(crowd, ZONES, {}, 0)
	print("laying out %d zones: %.0f ms" % [zones.size(), since(began)])
	tools.context.add_zones(crowd, zones, "Generate Zones")
	look_down(250)
	await inspect(zones[0])
	await frames(FRAMES)

	OS.low_processor_usage_mode_sleep_usec = 0
	Engine.max_fps = 0
	for step: float in [0.0, 0.2]:
		began = Time.get_ticks_usec()
		for frame in FRAMES:
			zones[0].position.x += step
			await frames(1)
		print("a frame, %s: %.1f ms" % ["dragging" if step else "at rest", since(began) / FRAMES])
	expect.equal(zones.size(), ZONES, "zones")


func since(began: int) -> float:
	return (Time.get_ticks_usec() - began) / 1000.0
