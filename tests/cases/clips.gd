extends "res://support/case.gd"
## The clip and the phase that `get_agent_looks` gives.

const Puppet := preload("res://support/puppet.gd")


func test_clips_and_phases_are_the_same_with_a_camera_and_after_a_load() -> void:
	add(Build.plaza(60))
	var crowd := await started_crowd(
		{lod_enabled = false},
		[
			{name = "Person"},
			{name = "Pet", figure = AgentRole.FIGURE_DOG},
			{name = "Puppet", characters = [Puppet.baked()]}
		]
	)
	var ids := PackedInt64Array()
	for row: Array in [
		[&"Person", 1.0], [&"Person", 2.4], [&"Pet", 2.4], [&"Pet", 4.0], [&"Puppet", 1.0]
	]:
		var from := Vector3(-20, 0, 3 * ids.size())
		ids += crowd.spawn(row[0], [from], {height = 1.0, preferred_speed = row[1]})
		crowd.send([ids[-1]], from + Vector3(70, 0, 0))
	crowd.advance(3.0)
	var saved := crowd.save_state()
	var before := playing(crowd, ids)
	crowd.advance(0.1)
	var unseen := playing(crowd, ids)
	var clips := unseen.map(func(it): return it[0])
	expect.equal(clips, [&"walk", &"run", &"walk", &"run", &"walk"], "clips")
	for at in ids.size():
		expect.that(unseen[at][1] != before[at][1], "the phase of %d moves with no camera" % at)

	add(Camera3D.new(), {position = Vector3(-15, 2, 20)})
	crowd.load_state(saved)
	expect.equal(playing(crowd, ids), before, "after the load")
	crowd.advance(0.1)
	expect.equal(playing(crowd, ids), unseen, "in view")


func playing(crowd: CrowdManager, ids: PackedInt64Array) -> Array:
	return Array(ids).map(crowd.get_agent_looks).map(func(it): return [it.clip, it.phase])
