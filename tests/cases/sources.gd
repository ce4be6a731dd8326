extends "res://support/life_case.gd"
## Letting people in.


func test_a_source_and_an_exit_hold_a_steady_flow_of_a_mix() -> void:
	add(Build.plaza())
	var exit := add_exit(Vector3(15, 0, 0))
	add(
		CrowdSource.new(),
		{
			position = Vector3(-15, 0, 0),
			rate = 2.0,
			radius = 2.0,
			roles = {adult = 3, Child = 1},
			destination = exit
		}
	)
	var crowd := await started_crowd()
	var roles := []
	crowd.agent_spawned.connect(func(id): roles.append(crowd.get_agent(id).role.left(5)))
	crowd.advance(50.0)
	var count := crowd.get_agent_count()
	crowd.advance(100.0)
	expect.between(roles.size(), 295, 300, "people let in")
	expect.between(roles.count("Child"), 55, 95, "children")
	expect.equal(roles.count("Child") + roles.count("Adult"), roles.size(), "children and adults")
	expect.between(crowd.get_agent_count(), count - 6, count + 6, "people on their way")


func test_a_source_rests_in_sight_and_at_its_limit() -> void:
	add(Build.plaza())
	var camera: Camera3D = add(
		Camera3D.new(),
		{
			position = Vector3(0, 2, 10),
			physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		}
	)
	add(CrowdSource.new(), {only_out_of_sight = true, max_agent_count = 7})
	var crowd := await started_crowd({appearance = CrowdManager.APPEARANCE_CUBES})
	crowd.advance(10.0)
	expect.equal(crowd.get_agent_count(), 0, "people, in sight")
	camera.rotation.y = PI
	crowd.advance(20.0)
	expect.equal(crowd.get_agent_count(), 7, "people, out of sight")


func test_a_source_says_what_is_wrong() -> void:
	add(Build.plaza())
	add(CrowdSource.new(), {name = "Door", position = Vector3(90, 0, 0), roles = {adlut = 1}})
	(await started_crowd()).advance(3.0)
	expect.warning(["Door", "adlut", "adult"])
	expect.warning(["Door", "off the ground"])
