## What a manager's MultiMesh nodes hold, which can be read with no display.

const FLOATS := 20
## Some of the built-in people, by their numbers.
const CLIPS := {0: "idle", 1: "idle", 2: "idle", 3: "idle", 11: "sit", 12: "wave"}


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
	var bits := Array(floats.slice(12).to_byte_array().to_int32_array()).map(
		func(it: int) -> int: return (((it & 0x7FFFFFFF) >> 13) - (120 << 10)) | int(it < 0) << 14
	)
	return {
		height = floats[5],
		build = bits[0] >> 10 & 15,
		mood = bits[2] % 4 + CrowdManager.EXPRESSION_CALM,
		phase = (bits[4] & 2047) / 2048.0,
		clip = bits[6] & 127,
		share = 1.0 - ((bits[7] & 255) - 50) / 200.0,
	}


## The mesh of that humanoid at rest, one unit tall and facing +Z.
static func vertices(crowd: CrowdManager) -> PackedVector3Array:
	return layers(crowd, "*Full")[0].multimesh.mesh.get_faces()
