extends "res://support/life_case.gd"
## `walking_side`.


func test_streams_keep_to_the_side_that_is_set() -> void:
	add(Build.region(Rect2(-40, -2, 80, 4)))
	var crowd := await started_crowd()
	for side: int in [CrowdManager.SIDE_RIGHT, CrowdManager.SIDE_LEFT]:
		crowd.walking_side = side
		var east := crowd.spawn(&"adult", lattice(Rect2(-22, -1.6, 16, 3.2), 70))
		var west := crowd.spawn(&"adult", lattice(Rect2(6, -1.6, 16, 3.2), 70))
		crowd.send(east, Vector3(36, 0, 0), 2.0)
		crowd.send(west, Vector3(-36, 0, 0), 2.0)
		crowd.advance(16.0)
		# Facing +X, the right is +Z.
		var apart := middle(crowd.get_positions(east)).z - middle(crowd.get_positions(west)).z
		var own := apart if side == CrowdManager.SIDE_RIGHT else -apart
		expect.between(own, 0.8, 4.0, "metres between the streams, on side %d" % side)
		crowd.despawn(east + west)


func test_another_value_is_refused() -> void:
	var crowd := add_crowd({walking_side = CrowdManager.SIDE_LEFT})
	crowd.walking_side = 2
	expect.error(["walking_side", "SIDE_"])
	expect.equal(crowd.walking_side, CrowdManager.SIDE_LEFT, "the side")
