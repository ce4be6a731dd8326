extends CrowdBehavior
## Walks people from one post to the next, for ever. Put it under an [AgentRole].

@export var posts: Array[Node3D] = []


func _decide(crowd: CrowdManager, ids: PackedInt64Array) -> void:
	if posts.is_empty():
		return
	for id: int in ids:
		var last: Variant = crowd.get_agent_data(id, &"post")
		var next: int = (id if last == null else last + 1) % posts.size()
		crowd.set_agent_data(id, &"post", next)
		crowd.send([id], posts[next].global_position, 1.0)
