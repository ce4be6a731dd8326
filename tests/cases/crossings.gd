extends "res://support/life_case.gd"
## Traffic lights.


func test_people_gather_at_the_kerb_go_on_green_and_finish_on_red() -> void:
	for kind: String in ["region", "baked", "link"]:
		var crossing := add_street(kind)
		var source := CrowdManager.GROUND_BAKE if kind == "baked" else CrowdManager.GROUND_AUTO
		var crowd := await started_crowd({ground_source = source, lod_enabled = kind != "region"})
		var ids := crowd.spawn(&"adult", lattice(Rect2(-14, -3, 6, 6), 20))
		crowd.set_crossing_open(crossing, false)
		crowd.send(ids, Vector3(12, 0, 0), 2.0)
		var trespassers := 0
		for look in 100:
			crowd.advance(0.25)
			trespassers += crowd.get_agents_on_crossing(crossing).size()
		expect.equal([trespassers, crowd.is_crossing_open(crossing)], [0, false], kind + ": on red")
		expect.between(
			count_where(everywhere(crowd), func(at): return at.x > -7),
			18,
			20,
			kind + ": at the kerb"
		)
		expect.between(with_state(crowd, &"waiting").size(), 18, 20, kind + ": waiting")
		crowd.set_crossing_open(crossing, true)
		crowd.advance(1.5)
		crowd.set_crossing_open(crossing, false)
		var on_it := crowd.get_agents_on_crossing(crossing)
		expect.between(on_it.size(), 1, 18, kind + ": on it")
		crowd.advance(20.0)
		expect.equal(
			count_where(crowd.get_positions(on_it), func(at): return at.x < 3),
			0,
			kind + ": not over"
		)
		expect.between(
			count_where(everywhere(crowd), func(at): return at.x < -2.9), 1, 19, kind + ": stopped"
		)
		crowd.set_crossing_open(crossing, true)
		crowd.advance(45.0)
		expect.equal(with_state(crowd, &"holding").size(), 20, kind + ": arrived")
		clear()


func test_only_a_region_or_a_link_is_a_crossing() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	crowd.set_crossing_open(add(Node3D.new(), {name = "Lamp"}), false)
	expect.error(["set_crossing_open", "Lamp", "NavigationRegion3D"])


## A road from x = -3 to 3, with one way over it.
func add_street(kind: String) -> Node3D:
	if kind == "baked":
		add(Build.collider(AABB(Vector3(-15, -0.5, -4), Vector3(30, 0.5, 8))))
		return add(Build.region(Rect2(-3, -4, 6, 8)))
	add(Build.region(Rect2(-15, -4, 12, 8)))
	add(Build.region(Rect2(3, -4, 12, 8)))
	if kind == "link":
		return add(Build.link(Vector3(-3.2, 0, 0), Vector3(3.2, 0, 0)))
	return add(Build.region(Rect2(-3, -2, 6, 4)))
