extends "res://support/case.gd"
## What a script can ask about routes and ground.


func test_a_route_holds_the_corners_that_are_still_ahead() -> void:
	add(Build.region(Rect2(0, 0, 20, 4)))
	add(Build.region(Rect2(16, 4, 4, 16)))
	var crowd := await started_crowd()
	var id := crowd.spawn(&"adult", [Vector3(1, 0, 2)], {preferred_speed = 1.3})[0]
	var target := Vector3(18, 0, 19)
	crowd.send([id], target)
	crowd.advance(1.0)
	var route := crowd.get_route(id)
	if expect.between(route.size(), 2, 4, "corners before the bend"):
		expect.near(route[0], Vector3(16, 0, 4), 1.0, "the first")
		expect.near(route[-1], target, 0.5, "the last")
	crowd.advance(17.0)
	expect.equal(crowd.get_route(id).size(), 1, "corners after the bend")
	crowd.advance(20.0)
	expect.equal(crowd.get_route(id).size(), 0, "corners on arriving")
	expect.equal(crowd.get_route(id + 1).size(), 0, "corners of a stale id")


func test_the_closest_ground_and_what_is_in_reach() -> void:
	add(Build.plaza(5))
	add(Build.region(Rect2(20, -5, 10, 10)))
	var crowd := await started_crowd()
	var id := crowd.spawn(&"adult", [Vector3.ZERO])[0]
	var island := Vector3(25, 0, 0)
	expect.near(crowd.get_closest_ground(Vector3(1, 3, 9)), Vector3(1, 0, 5), 0.5, "the edge")
	expect.that(crowd.is_reachable(id, Vector3(4, 0, 4)), "a corner is in reach")
	expect.that(not crowd.is_reachable(id, island), "the island is out of reach")
	expect.that(not crowd.is_reachable(id + 1, Vector3.ZERO), "a stale id reaches nothing")
	add(Build.region(Rect2(5, -2, 15, 4)))
	expect.that(crowd.is_reachable(id, island), "a new bridge counts at once")
	add(Build.region(Rect2(-5, 40, 10, 10)))
	expect.near(crowd.get_closest_ground(Vector3(0, 1, 45)), Vector3(0, 0, 45), 0.05, "a new region")


func test_a_question_about_a_point_that_is_not_finite_is_refused() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 1})
	expect.that(not crowd.get_closest_ground(Vector3.INF).is_finite(), "no closest ground")
	expect.error(["get_closest_ground", "point"])
	expect.that(not crowd.is_reachable(crowd.get_agent_ids()[0], Vector3.INF), "not reachable")
	expect.error(["is_reachable", "point"])
