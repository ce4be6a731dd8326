## What a manager's MultiMesh nodes hold, which can be read with no display.

const FLOATS := 20
const CLIPS := ["idle", "walk", "run", "turn", "talk", "sit", "wave", "cheer"]


## The nodes that draw anyone, and whose name matches `pattern`.
static func layers(crowd: CrowdManager, pattern := "*") -> Array[Node]:
	return crowd.find_children(pattern, "MultiMeshInstance3D", false, false).filter(
		func(node: Node) -> bool: return not instances(node).is_empty()
	)


## The numbers of each slot that is not empty.
static func instances(node: MultiMeshInstance3D) -> Array[PackedFloat32Array]:
	var found: Array[PackedFloat32Array] = []
	var stride := FLOATS if node.multimesh.use_custom_data else FLOATS - 4
	var floats := node.multimesh.buffer
	for start in range(0, node.multimesh.visible_instance_count * stride, stride):
		if floats[start + 5] > 0.0:
			found.append(floats.slice(start, start + stride))
	return found


static func names(crowd: CrowdManager, pattern := "*") -> Array:
	var found := layers(crowd, pattern).map(func(node: Node) -> String: return node.name)
	found.sort()
	return found


static func count(crowd: CrowdManager, pattern := "*") -> int:
	var total := 0
	for node in layers(crowd, pattern):
		total += instances(node).size()
	return total


## The first humanoid who has a full mesh.
static func first(crowd: CrowdManager) -> Dictionary:
	var floats := instances(layers(crowd, "*Full")[0])[0]
	return {
		height = floats[5],
		build = int(floats[14]) % 16,
		mood = (int(floats[14]) >> 4) % 4 + CrowdManager.EXPRESSION_CALM,
		phase = floats[16],
		clip = int(floats[18]) % 32,
	}


## The mesh of that humanoid at rest, one unit tall and facing +Z.
static func vertices(crowd: CrowdManager) -> PackedVector3Array:
	return layers(crowd, "*Full")[0].multimesh.mesh.get_faces()
