extends "res://support/life_case.gd"
## Costs by GridMap item, group and material.

const ROAD := AABB(Vector3(-30, -0.5, -4), Vector3(60, 0.5, 8))
const WEST := Vector3(-20, 0, 0)
const EAST := Vector3(20, 0, 0)


func test_each_kind_of_name_makes_a_road_that_people_go_round() -> void:
	for make: Callable in [_by_item, _by_group, _by_material, _by_one_surface]:
		var road := add(make.call())
		var kerbs := _add_pavements()
		var crowd := await started_crowd({ground_costs = {"ROAD*": 6}})
		var track := walk(crowd, WEST, EAST)
		expect.between(widest(track), 4, 6, "metres aside, %s" % make.get_method())
		expect.between(_on_the_road(track) * TICK, 3, 7, "seconds on the road")
		for node: Node in kerbs + [road, crowd]:
			node.free()


func test_a_pavement_that_lies_on_the_road_is_cheap_and_a_marking_is_not() -> void:
	add(_named(Build.mesh(AABB(Vector3(-30, -0.5, -10), Vector3(60, 0.5, 20))), "road"))
	add(Build.mesh(AABB(Vector3(-30, 0, 4), Vector3(60, 0.12, 3))))
	add(Build.mesh(AABB(Vector3(-30, 0, -0.08), Vector3(60, 0.01, 0.16))))
	var crowd := await started_crowd({ground_costs = {road = 6}})
	var track := walk(crowd, WEST, EAST)
	expect.between(track[track.size() >> 1].z, 4, 7, "halfway, the z")


func test_a_name_with_no_wildcard_beats_one_with() -> void:
	add(_by_material())
	_add_pavements()
	var crowd := await started_crowd({ground_costs = {"*": 9, "road*": 6, "road_main": 1}})
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 0.3, "metres aside")


func test_they_apply_to_regions_and_can_change_in_play() -> void:
	add(_by_material())
	add(Build.region(Rect2(-30, -10, 60, 20)))
	var crowd := await started_crowd()
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 0.3, "metres aside with none")
	var changes := record(crowd.ground_changed)
	crowd.ground_costs = {"road*": 6}
	for frame in 2000:
		if changes.is_empty():
			await process_frame
			crowd.advance(TICK)
	expect.between(widest(walk(crowd, WEST, EAST)), 4, 6, "metres aside")


func test_people_cross_briskly_and_at_the_crossing() -> void:
	add(_by_group())
	_add_pavements()
	add(CrowdArea.new(), {position = Vector3(6, 0, 0), size = Vector3(3, 2, 9)})
	for z: float in [-7, 7]:
		add_zone(
			Vector3(-2, 0, z), {male = 1, female = 1}, {radius = 2, stay_min = 2, stay_max = 4}
		)
	var crowd := await started_crowd(
		{population = 60, company_share = 0, ground_costs = {"road*": 6}}
	)
	var speeds := {true: [], false: []}
	var strays := 0
	crowd.advance(15.0)
	for second in 200:
		crowd.advance(1.0)
		for person: Dictionary in Array(crowd.get_agent_ids()).map(crowd.get_agent):
			if person.state == &"approaching" and person.velocity.length() > 0.5:
				var is_on_road: bool = absf(person.position.z) < 3
				speeds[is_on_road].append(person.velocity.length() / person.preferred_speed)
				strays += int(is_on_road and absf(person.position.x - 6) > 2)
	expect.between(speeds[true].size(), 100, INF, "seconds on the road")
	expect.between(float(strays) / speeds[true].size(), 0, 0.1, "the share off the crossing")
	expect.between(_mean(speeds[true]) / _mean(speeds[false]), 1.08, 1.3, "the haste")


func test_a_wanderer_gets_off_the_road_and_zones_keep_off_it() -> void:
	add(_by_group())
	_add_pavements()
	var crowd := await started_crowd({ground_costs = {"road*": 6}})
	crowd.spawn(&"adult", range(-20, 20, 2).map(func(x: int): return Vector3(x, 0, 0)))
	crowd.advance(10.0)
	expect.equal(_on_the_road(Array(everywhere(crowd))), 0, "people on the road")
	var zones := crowd.generate_zones(6)
	expect.equal(zones.size(), 6, "zones")
	for zone in zones:
		expect.between(absf(zone.position.z) - zone.radius, 3.8, INF, "the edge of a zone")


func test_an_entry_that_does_nothing_is_warned_of() -> void:
	add(_by_group())
	await started_crowd({ground_costs = {"raod*": 6}})
	expect.warning(["Crowd", "raod*", "Choose one"])
	for cost: Variant in ["dear", -1, NAN]:
		await started_crowd({ground_costs = {"road*": cost}})
		expect.warning(["road*", "0.01 to 1000"])


func _add_pavements() -> Array:
	var pavement := func(z: float):
		return add(Build.mesh(AABB(Vector3(-30, -0.5, z), Vector3(60, 0.5, 6))))
	return [-10.0, 4.0].map(pavement)


func _by_item() -> Node:
	var map := Build.grid_map(ROAD)
	map.mesh_library.set_item_name(0, "road-straight")
	return map


func _by_group() -> Node:
	var roads := Node3D.new()
	roads.add_to_group("roads")
	roads.add_child(Build.collider(ROAD))
	return roads


func _by_material() -> Node:
	return _named(Build.mesh(ROAD), "Road_Main")


## Its other surface is a pavement beside the road.
func _by_one_surface() -> Node:
	var mesh := ArrayMesh.new()
	for block: AABB in [AABB(Vector3(-30, -0.5, 4), Vector3(60, 0.5, 3)), ROAD]:
		var tool := SurfaceTool.new()
		var box: BoxMesh = Build.made(BoxMesh.new(), {size = block.size})
		tool.append_from(box, 0, Transform3D(Basis(), block.get_center()))
		tool.commit(mesh)
	mesh.surface_set_material(1, Build.made(StandardMaterial3D.new(), {resource_name = "road"}))
	return Build.made(MeshInstance3D.new(), {mesh = mesh})


func _named(node: MeshInstance3D, material: String) -> Node:
	node.material_override = Build.made(StandardMaterial3D.new(), {resource_name = material})
	return node


func _on_the_road(points: Array) -> int:
	return points.filter(func(at: Vector3): return absf(at.z) < 3.8).size()


func _mean(numbers: Array) -> float:
	return numbers.reduce(func(sum, it): return sum + it) / numbers.size()
