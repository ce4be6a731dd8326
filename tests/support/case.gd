extends SceneTree
## The base of the cases that play. Each test gets an empty `level`.

const Build := preload("res://support/build.gd")
const Judge := preload("res://support/judge.gd")

const USUAL_CROWD := {name = "Crowd", population = 0, playing = false, warm_start = false}
const TICK := 1.0 / 30.0
## Only a start that hangs takes this long.
const START_LIMIT_MS := 120_000

var expect := Judge.new()
var level: Node3D


func _initialize() -> void:
	await process_frame
	await expect.run(self)
	quit()


func set_up() -> void:
	level = Build.made(Node3D.new(), {name = "Level"})
	root.add_child(level)


func tear_down() -> void:
	paused = false
	Engine.time_scale = 1.0
	if is_instance_valid(level):
		level.free()


## Puts `node` in the level, with `properties` set.
func add(node: Node, properties := {}) -> Node:
	level.add_child(Build.made(node, properties))
	return node


func add_zone(at: Vector3, interests: Dictionary, properties := {}) -> LcpZone:
	return add(LcpZone.new(), properties.merged({position = at, interests = interests}))


## A manager that has not started. It is empty, cold and does not play, unless `properties` say so.
func add_crowd(properties := {}, roles: Array[Dictionary] = []) -> CrowdManager:
	var crowd := CrowdManager.new()
	for role in roles:
		crowd.add_child(Build.made(AgentRole.new(), role))
	return add(crowd, properties.merged(USUAL_CROWD))


func started_crowd(properties := {}, roles: Array[Dictionary] = []) -> CrowdManager:
	var crowd := add_crowd(properties, roles)
	expect.equal(await start_of(crowd), "", "the reason why the crowd did not start")
	return crowd


## One on the same level that meets no other manager's people, for comparing two runs.
func started_twin(properties := {}) -> CrowdManager:
	var crowd := Build.made(
		CrowdManager.new(), properties.merged(USUAL_CROWD).merged({level = level})
	)
	add(SubViewport.new(), {own_world_3d = true}).add_child(crowd)
	expect.equal(await start_of(crowd), "", "the reason why the crowd did not start")
	return crowd


## Waits for the start. Returns why it failed, or nothing if it did not.
func start_of(crowd: CrowdManager) -> String:
	var reasons := record(crowd.start_failed)
	var deadline := Time.get_ticks_msec() + START_LIMIT_MS
	while not crowd.is_started() and reasons.is_empty() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		await process_frame
	if crowd.is_started():
		return ""
	return "it never answered" if reasons.is_empty() else reasons[0]


func frames(count: int) -> void:
	for frame in count:
		await process_frame


## A list that gains an entry whenever `source` is emitted: its argument, or a list of them.
func record(source: Signal) -> Array:
	var entries := []
	var note := func(...values: Array) -> void:
		entries.append(values[0] if values.size() == 1 else values)
	source.connect(note)
	return entries


func where(crowd: CrowdManager, id: int) -> Vector3:
	return crowd.get_positions([id])[0]


func everywhere(crowd: CrowdManager) -> PackedVector3Array:
	return crowd.get_positions(crowd.get_agent_ids())


## The track of someone new who is sent from one point to another. Empty if they do not arrive.
func walk(crowd: CrowdManager, from: Vector3, to: Vector3, role := &"adult") -> Array[Vector3]:
	var id := crowd.spawn(role, [from], {preferred_speed = 1.4})[0]
	var arrivals := record(crowd.agent_arrived)
	var failures := record(crowd.agent_order_failed)
	var track: Array[Vector3] = []
	crowd.send([id], to, 0.3)
	while track.size() * TICK < 120.0 and id not in arrivals and id not in failures:
		crowd.advance(TICK)
		track.append(where(crowd, id))
	crowd.despawn([id])
	if id not in arrivals or track[-1].distance_to(to) > 1.0:
		track.clear()
	return track


## How far a track strays from z = 0, or -1 for a walk that failed.
func widest(track: Array[Vector3]) -> float:
	return track.reduce(
		func(most: float, at: Vector3) -> float: return maxf(most, absf(at.z)), -1.0
	)
