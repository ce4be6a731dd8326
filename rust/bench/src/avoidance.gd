extends SceneTree
## Times NavigationServer3D's avoidance, with no nodes and no paths, on the walks in input.json.

const TICK := 1.0 / 30.0
const SPEED := 1.3

var _agents: Array[RID] = []
var _positions := PackedVector3Array()
var _goals := PackedVector3Array()


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var input: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://input.json"))
	for walk: Array in input.walks:
		_add(Vector3(walk[0][0], 0, walk[0][1]), Vector3(walk[1][0], 0, walk[1][1]))
	for tick in int(input.ticks[0]):
		await physics_frame
	var times: Array[float] = []
	for tick in int(input.ticks[1]):
		var began := Time.get_ticks_usec()
		await physics_frame
		times.append((Time.get_ticks_usec() - began) / 1000.0)
	var file := FileAccess.open("res://times.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(times))
	file.close()
	# Freeing so many agents one by one takes longer than the measurement.
	OS.kill(OS.get_process_id())


func _add(start: Vector3, goal: Vector3) -> void:
	var agent := NavigationServer3D.agent_create()
	NavigationServer3D.agent_set_radius(agent, 0.25)
	NavigationServer3D.agent_set_max_speed(agent, 1.5)
	NavigationServer3D.agent_set_neighbor_distance(agent, 3.0)
	NavigationServer3D.agent_set_max_neighbors(agent, 10)
	NavigationServer3D.agent_set_time_horizon_agents(agent, 2.0)
	NavigationServer3D.agent_set_avoidance_enabled(agent, true)
	NavigationServer3D.agent_set_avoidance_callback(agent, _move.bind(_agents.size()))
	NavigationServer3D.agent_set_map(agent, root.world_3d.navigation_map)
	_agents.append(agent)
	_positions.append(start)
	_goals.append(goal)
	_move(Vector3.ZERO, _agents.size() - 1)


func _move(velocity: Vector3, index: int) -> void:
	_positions[index] += velocity * TICK
	var wish := _positions[index].direction_to(_goals[index]) * SPEED
	NavigationServer3D.agent_set_position(_agents[index], _positions[index])
	NavigationServer3D.agent_set_velocity(_agents[index], wish)
