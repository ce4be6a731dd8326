class_name GodotAgents
extends MultiMeshInstance3D
## Godot's own avoiding agents at their cheapest: made on the server, with no nodes and no paths,
## and drawn as boxes that move once a tick.

const SPEED: float = 1.3
const BODY: Vector3 = Vector3(0.45, 1.7, 0.3)

var _agents: Array[RID] = []
var _positions: PackedVector3Array = []
var _goals: PackedVector3Array = []


func _exit_tree() -> void:
	for agent: RID in _agents:
		NavigationServer3D.free_rid(agent)


## Puts [param count] on a square that reaches [param half] metres each way.
func fill(count: int, half: float) -> void:
	var box: BoxMesh = BoxMesh.new()
	box.size = BODY
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = box
	multimesh.instance_count = count
	multimesh.custom_aabb = AABB(Vector3(-half, -1.0, -half), Vector3(2 * half, 2.0, 2 * half))
	position.y = BODY.y / 2.0
	for i: int in count:
		var agent: RID = NavigationServer3D.agent_create()
		NavigationServer3D.agent_set_radius(agent, 0.25)
		NavigationServer3D.agent_set_max_speed(agent, 1.5)
		NavigationServer3D.agent_set_neighbor_distance(agent, 3.0)
		NavigationServer3D.agent_set_max_neighbors(agent, 10)
		NavigationServer3D.agent_set_time_horizon_agents(agent, 2.0)
		NavigationServer3D.agent_set_avoidance_enabled(agent, true)
		NavigationServer3D.agent_set_avoidance_callback(agent, _move.bind(i))
		NavigationServer3D.agent_set_map(agent, get_world_3d().navigation_map)
		_agents.append(agent)
		_positions.append(Vector3(randf_range(-half, half), 0.0, randf_range(-half, half)))
		_goals.append(Vector3(randf_range(-half, half), 0.0, randf_range(-half, half)))
		_move(Vector3.ZERO, i)


func _move(velocity: Vector3, i: int) -> void:
	_positions[i] += velocity / Engine.physics_ticks_per_second
	NavigationServer3D.agent_set_position(_agents[i], _positions[i])
	NavigationServer3D.agent_set_velocity(_agents[i], _positions[i].direction_to(_goals[i]) * SPEED)
	multimesh.set_instance_transform(i, Transform3D(Basis.IDENTITY, _positions[i]))
