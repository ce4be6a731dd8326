extends "res://support/life_case.gd"
## Prints what a tick costs inside Godot, where `advance` also fills the buffers that are drawn.

const Machine := preload("res://support/machine.gd")

const TICKS := 300
## Metres.
const BLOCK := 24.0
const STREET := 10.0
const PEOPLE_PER_BLOCK := 111.0
const TAGS := ["child", "young", "adult", "elderly"]


func _initialize() -> void:
	await process_frame
	set_up()
	print("| Scene | Milliseconds a tick | The process's peak, MB |\n|---|---|---|")
	await report("A square of 10,000, full detail", await square(10_000))
	await report("A city of 100,000, full detail", await city(100_000, false))
	await report("The same with LOD", await city(100_000, true))
	await report("A city of a million with LOD", await city(1_000_000, true))
	quit()


func report(scene: String, crowd: CrowdManager) -> void:
	var began := Time.get_ticks_usec()
	for tick in TICKS:
		crowd.advance(TICK)
	var cost := (Time.get_ticks_usec() - began) / 1e3 / TICKS
	print("| %s | %.1f | %.0f |" % [scene, cost, Machine.status("VmHWM") / 1e3])
	await clear()


func square(count: int) -> CrowdManager:
	var reach := sqrt(count / 2.0)
	add(Build.plaza(reach + 1))
	var crowd := await started_crowd({population = 0, thread_count = 1, lod_enabled = false})
	var points := lattice(Rect2(-reach, -reach, 2 * reach, 2 * reach), count)
	var ids := crowd.spawn(&"adult", points)
	for index in count:
		crowd.send([ids[index]], points[index * 7919 % count])
	crowd.advance(1.0)
	return crowd


func city(count: int, has_lod: bool) -> CrowdManager:
	var blocks := roundi(sqrt(count / PEOPLE_PER_BLOCK))
	var pitch := BLOCK + STREET
	var side := blocks * pitch + STREET
	var mesh: NavigationMesh = Build.made(NavigationMesh.new(), {agent_radius = 0.0})
	var corners := PackedVector3Array()
	var lines := 2 * blocks + 2
	for z in lines:
		for x in lines:
			corners.append(
				Vector3(x >> 1, 0, z >> 1) * pitch + Vector3(x % 2, 0, z % 2) * STREET
			)
			var first := z * lines + x
			if maxi(x, z) < lines - 1 and (x % 2 == 0 or z % 2 == 0):
				mesh.add_polygon([first, first + 1, first + lines + 1, first + lines])
	mesh.vertices = corners
	add(NavigationRegion3D.new(), {navigation_mesh = mesh})
	var zones := 0
	for z in range(1, blocks, 2):
		for x in range(1, blocks, 2):
			var junction := Vector3(x, 0, z) * pitch + Vector3(STREET, 0, STREET) / 2
			add_zone(junction, {TAGS[zones % TAGS.size()]: 1.0}, {radius = 5.0, capacity = 400})
			zones += 1
	add(Camera3D.new(), {position = Vector3(side / 2, 5, side / 2), far = 300.0})
	var crowd := await started_crowd({population = count, lod_enabled = has_lod})
	crowd.advance(30.0)
	return crowd
