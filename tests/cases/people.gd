extends "res://support/case.gd"
## The population, the role table and what a script can read of a person.


func test_a_new_manager_places_800_of_eight_roles() -> void:
	add(Build.plaza(30))
	var crowd: CrowdManager = add(CrowdManager.new())
	await start_of(crowd)
	var counts := roles_of(crowd)
	expect.equal(counts.values(), [100, 100, 100, 100, 100, 100, 100, 100], "people by role")
	expect.that(counts.has_all(Array(crowd.get_role_names())), "every listed role has people")
	expect.that(crowd.get_role_color(&"child").g > crowd.get_role_color(&"child").r, "green")
	expect.that(crowd.get_role_color(&"AdultMale").r > crowd.get_role_color(&"adult").g, "red")


func test_role_nodes_replace_the_table_and_split_by_share() -> void:
	add(Build.plaza())
	var crowd := await started_crowd(
		{population = 100},
		[
			{name = "Guard", share = 1.0},
			{name = "Pilgrim", share = 3.0},
			{name = "King", share = 0.0}
		]
	)
	expect.equal(Array(crowd.get_role_names()), ["Guard", "Pilgrim", "King"], "names")
	expect.equal(roles_of(crowd), {Guard = 25, Pilgrim = 75}, "people by role")
	expect.equal(crowd.get_agent(crowd.spawn(&"king", [Vector3.ZERO])[0]).role, &"King", "role")


func test_a_role_bounds_its_bodies_and_speeds() -> void:
	add(Build.plaza())
	var goose := {name = "Goose", sex = AgentRole.SEX_FEMALE, plausible_bodies = false}
	goose.merge({age_min = 1, age_max = 3, height_min = 0.5, height_max = 0.7})
	goose.merge({weight_min = 3, weight_max = 5, speed_model = AgentRole.SPEED_RANGE})
	goose.merge({speed_min = 0.4, speed_max = 0.6})
	var crowd := await started_crowd({population = 30}, [goose])
	for id in crowd.get_agent_ids():
		var person := crowd.get_agent(id)
		expect.equal(person.sex, &"female", "sex")
		expect.between(person.age, 1, 4, "age")
		expect.between(person.height, 0.499, 0.701, "height")
		expect.between(person.weight, 3, 5, "weight")
		expect.between(person.preferred_speed, 0.399, 0.601, "speed")


func test_each_speed_model_gives_its_formula() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({}, [{name = "Man", sex = AgentRole.SEX_MALE}])
	var speeds := {
		AgentRole.SPEED_SEX: 1.46,
		AgentRole.SPEED_AGE: 1.484,
		AgentRole.SPEED_HEIGHT: 1.4476,
		AgentRole.SPEED_WEIGHT: 1.4558,
	}
	for model: int in speeds:
		crowd.get_node("Man").speed_model = model
		var id := crowd.spawn(&"Man", [Vector3.ZERO], {age = 49, height = 1.8, weight = 90})[0]
		var error: float = crowd.get_agent(id).preferred_speed - speeds[model]
		expect.between(error, -0.001, 0.001, "the error of model %d" % model)


func test_a_record_holds_the_traits_and_the_state() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	var traits := {age = 30.0, height = 1.75, weight = 70.0, preferred_speed = 1.25}
	var id := crowd.spawn(&"YoungFemale", [Vector3(3, 2, 4)], traits)[0]
	var person := crowd.get_agent(id)
	var wanted := {role = &"YoungFemale", sex = &"female", state = &"wandering", group = -1}
	for key: String in wanted.merged(traits):
		expect.equal(person[key], wanted.merged(traits)[key], key)
	expect.equal(person.zone, null, "zone")
	expect.near(person.position, Vector3(3, 0, 4), 0.01, "position")
	crowd.advance(2.0)
	var velocity := crowd.get_velocities([id])[0]
	expect.equal(crowd.get_agent(id).velocity, velocity, "velocity")
	expect.near(crowd.get_headings([id])[0], velocity.normalized(), 0.3, "heading")


func test_a_stale_id_keeps_its_place_and_is_never_reused() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 3})
	var ids := crowd.get_agent_ids()
	crowd.despawn([ids[1], ids[1], -7])
	crowd.send([ids[1]], Vector3.ZERO)
	crowd.teleport(ids[1], Vector3.ZERO)
	expect.that(crowd.has_agent(ids[0]) and not crowd.has_agent(ids[1]), "has_agent")
	expect.equal(crowd.get_agent(ids[1]), {}, "the record")
	for getter: String in ["get_positions", "get_velocities", "get_headings"]:
		var finite := Array(crowd.call(getter, ids)).map(func(at: Vector3): return at.is_finite())
		expect.equal(finite, [true, false, true], getter)
	var new_id := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	expect.equal(Array(crowd.get_agent_ids()), [ids[0], ids[2], new_id], "ids")
	expect.that(new_id > ids[2], "the new id is the highest")


func test_population_changes_in_play_and_leavers_are_not_replaced() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 40})
	crowd.population = 64
	expect.equal(crowd.get_agent_count(), 64, "after a rise")
	crowd.population = 16
	expect.equal(crowd.get_agent_count(), 16, "after a fall")
	crowd.despawn(crowd.get_agent_ids().slice(0, 6))
	crowd.advance(1.0)
	expect.equal(crowd.get_agent_count(), 10, "after six have left")


func test_one_seed_gives_one_crowd_on_any_thread_count() -> void:
	add(Build.slab(25))
	add(Build.mesh(AABB(Vector3(-4, 0, -4), Vector3(8, 3, 8))))
	add_zone(Vector3(12, 0, 12), {young = 1.0})
	var crowds := []
	for settings: Array in [[5, 1], [5, 3], [6, 1]]:
		var properties := {population = 1500, random_seed = settings[0], thread_count = settings[1]}
		var crowd := await started_twin(properties)
		crowd.advance(5.0)
		crowds.append(everywhere(crowd))
	expect.that(crowds[0] == crowds[1], "one and three threads agree")
	expect.that(crowds[0] != crowds[2], "another seed differs")


func test_restart_repeats_the_crowd_under_new_ids() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 50})
	var old_ids := crowd.get_agent_ids()
	var removed := record(crowd.agent_removed)
	crowd.advance(3.0)
	var first := everywhere(crowd)
	crowd.restart()
	expect.that(not crowd.is_started() and crowd.get_agent_count() == 0, "it is empty meanwhile")
	await start_of(crowd)
	crowd.advance(3.0)
	expect.that(everywhere(crowd) == first, "the same positions")
	expect.that(crowd.get_agent_ids()[0] > old_ids[-1], "new ids")
	removed.sort()
	expect.equal(removed, Array(old_ids), "those signalled as removed")


func roles_of(crowd: CrowdManager) -> Dictionary:
	var counts := {}
	for id in crowd.get_agent_ids():
		var role: StringName = crowd.get_agent(id).role
		counts[role] = counts.get(role, 0) + 1
	return counts
