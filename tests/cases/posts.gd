extends "res://support/life_case.gd"
## People who stand or patrol, and come back.

const AT := Vector3(5, 0, 5)

var post: CrowdPost


func set_up() -> void:
	super()
	add(Build.plaza(40))
	post = add(CrowdPost.new(), {name = "Vendor", position = AT, rotation = Vector3(0, PI / 2, 0)})


func test_its_person_is_there_from_the_start_and_goes_with_it() -> void:
	var crowd := await started_crowd({population = 10})
	var id := post.get_agent()
	expect.equal(crowd.get_agent_count(), 11, "people")
	expect.between(crowd.get_agent(id).age, 15, 100, "their age")
	_expect_at_post(crowd)
	crowd.population = 0
	post.role = &"child"
	crowd.advance(TICK)
	expect.equal(Array(crowd.get_agent_ids()), [post.get_agent()], "people")
	expect.between(crowd.get_agent(post.get_agent()).age, 0, 15, "the age of the next")
	post.free()
	crowd.advance(TICK)
	expect.equal(crowd.get_agent_count(), 0, "people without it")


func test_they_come_back_after_an_alarm_with_an_exit_a_shove_an_order_and_a_move() -> void:
	add_exit(Vector3(15, 0, 5))
	var crowd := await started_crowd()
	var id := post.get_agent()
	var alarm := crowd.raise_alarm(Vector3.ZERO, 12)
	var upsets := [
		[func(): pass, crowd.clear_alarm.bind(alarm)],
		[crowd.send.bind([id], Vector3(-10, 0, 0), 0.5), crowd.release.bind([id])],
		[crowd.apply_impulse.bind([id], Vector3(300, 0, 0)), func(): pass],
		[crowd.teleport.bind(id, Vector3(30, 0, -20)), func(): pass],
		[post.translate.bind(Vector3(6, 0, 0)), post.rotate_y.bind(1.0)],
	]
	for upset: Array in upsets:
		upset[0].call()
		crowd.advance(20.0)
		upset[1].call()
		crowd.advance(60.0)
		expect.equal(post.get_agent(), id, "their id")
		_expect_at_post(crowd)


func test_a_post_whose_person_was_removed_stays_empty_in_a_save_too() -> void:
	var crowd := await started_crowd()
	crowd.despawn([post.get_agent()])
	crowd.load_state(crowd.save_state())
	crowd.advance(5.0)
	expect.equal([post.get_agent(), crowd.get_agent_count()], [-1, 0], "its person, and all")


func test_a_patrol_goes_to_and_fro_or_round() -> void:
	var curve := _add_path([Vector3.ZERO, Vector3(10, 0, 0), Vector3(10, 0, 10)])
	var crowd := await started_crowd()
	expect.equal(_corners_passed(crowd, curve).slice(0, 6), [0, 1, 2, 1, 0, 1], "the open one")
	curve.closed = true
	var passed := "".join(_corners_passed(crowd, curve).map(str))
	expect.that("012012" in passed, "the closed one is %s" % passed)


func test_a_save_goes_on_the_same_and_in_a_new_scene() -> void:
	_add_path([Vector3.ZERO, Vector3(10, 0, 0), Vector3(10, 0, 10)])
	var crowd := await started_crowd({population = 30})
	crowd.advance(11.0)
	var id := post.get_agent()
	var save := crowd.save_state()
	crowd.advance(20.0)
	var later := everywhere(crowd)
	var copy := post.duplicate()
	post.free()
	crowd.free()
	post = add(copy)
	crowd = add_crowd()
	crowd.load_state(save)
	await start_of(crowd)
	crowd.advance(20.0)
	expect.equal(post.get_agent(), id, "its person")
	expect.equal(everywhere(crowd), later, "everyone")


func test_what_cannot_work_is_warned_of() -> void:
	post.role = &"adlut"
	add(CrowdPost.new(), {name = "Aloft", position = Vector3(0, 20, 0), clip = &"juggle"})
	var crowd := await started_crowd()
	var said := "\n".join(expect.take_messages())
	for words in ['mean "adult"', '"Aloft": it lies off', 'nobody has a clip "juggle"']:
		expect.that(words in said, words + " is in " + said)
	expect.equal(crowd.get_agent_count(), 0, "people")


func _expect_at_post(crowd: CrowdManager) -> void:
	var id := post.get_agent()
	expect.near(where(crowd, id), post.position, 0.3, "its person")
	expect.near(crowd.get_headings([id])[0], -post.basis.z, 0.1, "their heading")
	expect.equal(crowd.get_agent(id).state, &"posted", "their state")


func _add_path(points: Array) -> Curve3D:
	var curve := Curve3D.new()
	points.map(curve.add_point)
	post.add_child(Build.made(Path3D.new(), {curve = curve}))
	return curve


func _corners_passed(crowd: CrowdManager, curve: Curve3D) -> Array:
	var passed := []
	for step in 500:
		crowd.advance(0.2)
		var at := post.to_local(where(crowd, post.get_agent()))
		for corner in curve.point_count:
			if (
				at.distance_to(curve.get_point_position(corner)) < 1.3
				and passed.slice(-1) != [corner]
			):
				passed.append(corner)
	return passed
