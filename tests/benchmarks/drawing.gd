extends SceneTree
## Prints the milliseconds that filling the buffers takes, for a paused crowd seen from its edge.

const Build := preload("res://support/build.gd")

const FRAMES := 100
## People a square metre.
const DENSITY := 0.5


func _initialize() -> void:
	await process_frame
	root.size = Vector2i(1280, 720)
	for population: int in [800, 10_000, 100_000]:
		var half := sqrt(population / DENSITY) / 2
		var level := Build.plaza(half)
		var camera: Camera3D = Build.made(Camera3D.new(), {position = Vector3(0, 2, 1.2 * half)})
		camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		var settings := {population = population, playing = false}
		var crowd: CrowdManager = Build.made(CrowdManager.new(), settings)
		level.add_child(crowd)
		root.add_child(level)
		await crowd.started
		crowd.advance(2.0)
		level.add_child(camera)
		var first := milliseconds(crowd.advance.bind(0.0))
		var costs := []
		for appearance: int in [CrowdManager.APPEARANCE_HUMANOIDS, CrowdManager.APPEARANCE_CUBES]:
			crowd.appearance = appearance
			var total := 0.0
			for frame in FRAMES:
				camera.position.x += 0.01
				total += milliseconds(crowd.advance.bind(0.0))
			costs.append(total / FRAMES)
		var figures := [population, costs[0], costs[1], first]
		print("%d people: humanoids %.2f, cubes %.2f, first frame %.0f" % figures)
		await process_frame
		level.free()
	quit()


func milliseconds(work: Callable) -> float:
	var began := Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - began) / 1000.0
