extends SceneTree
## Prints what obstacles, bodies and stand-ins add to a tick, and what a radius query costs.

const Build := preload("res://support/build.gd")

const TICK := 1.0 / 30.0
const TICKS := 60
## The two crowds take turns, and the best of each counts.
const TURNS := 7
## People a square metre.
const DENSITY := 0.5


func _initialize() -> void:
	await process_frame
	var plain := await crowd_of(10_000)
	var busy := await crowd_of(10_000)
	var movers := equip(busy)
	var costs := [INF, INF]
	for turn in TURNS:
		costs = [minf(costs[0], tick_cost(plain, [])), minf(costs[1], tick_cost(busy, movers))]
	var counts := [
		busy.get_promoted_ids().size(),
		busy.find_children("", "AnimatableBody3D", true, false).size()
	]
	print(
		(
			"ms a tick: %.2f plain, %.2f with 50 obstacles, %d stand-ins and %d bodies"
			% (costs + counts)
		)
	)
	var large := await crowd_of(100_000)
	print(
		(
			"µs a radius query: %.1f at 10,000, %.1f at 100,000"
			% [query_cost(plain), query_cost(large)]
		)
	)
	quit()


func crowd_of(population: int) -> CrowdManager:
	var level := Build.plaza(sqrt(population / DENSITY) / 2)
	var settings := {
		population = population, playing = false, lod_enabled = false, thread_count = 1
	}
	var crowd: CrowdManager = Build.made(CrowdManager.new(), settings)
	var world: SubViewport = Build.made(SubViewport.new(), {own_world_3d = true})
	level.add_child(crowd)
	world.add_child(level)
	root.add_child(world)
	await crowd.started
	await process_frame
	crowd.advance(2.0)
	return crowd


## Returns the obstacles: half are round, and half are cars.
func equip(crowd: CrowdManager) -> Array:
	var stand_in := Node3D.new()
	crowd.promotion_scene = PackedScene.new()
	crowd.promotion_scene.pack(stand_in)
	stand_in.free()
	Build.made(
		crowd,
		{physics_count = 64, physics_distance = 12, promotion_count = 16, promotion_distance = 6}
	)
	var movers := []
	for i in 50:
		var mover := Build.made(
			NavigationObstacle3D.new(),
			{radius = 0.4, position = Vector3(-40 + i % 7 * 9, 0, 2.6 * i - 65)}
		)
		if i % 2:
			mover.vertices = [
				Vector3(-2, 0, -1), Vector3(2, 0, -1), Vector3(2, 0, 1), Vector3(-2, 0, 1)
			]
		crowd.get_parent().add_child(mover)
		movers.append(mover)
	movers[24].add_to_group(&"gentio_player")
	return movers


func tick_cost(crowd: CrowdManager, movers: Array) -> float:
	var total := 0
	for tick in TICKS:
		for mover: Node3D in movers:
			mover.position.x += 2.0 * TICK
		var began := Time.get_ticks_usec()
		crowd.advance(TICK)
		total += Time.get_ticks_usec() - began
	return total / 1000.0 / TICKS


func query_cost(crowd: CrowdManager) -> float:
	var began := Time.get_ticks_usec()
	for i in 5000:
		crowd.get_agents_in_radius(Vector3(i * 37 % 120 - 60, 0, i * 53 % 120 - 60), 5.0)
	return (Time.get_ticks_usec() - began) / 5000.0
