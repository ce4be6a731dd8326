extends "res://support/case.gd"
## Zones that `generate_zones` lays out.

const HOUSE := AABB(Vector3(-12, 0, -12), Vector3(24, 3, 24))


func test_zones_lie_apart_on_open_ground_and_are_visited() -> void:
	level.transform = Transform3D(Basis(Vector3.UP, PI / 2) * 2, Vector3(300, 5, 0))
	add(Build.slab(25))
	add(Build.mesh(HOUSE))
	var old := add_zone(Vector3(18, 0, 18), {adult = 1.0})
	var crowd := await started_crowd({population = 500})
	var zones := crowd.generate_zones(8)
	expect.equal(zones.size(), 8, "zones")
	for zone in zones:
		expect.that(zone.owner == level and zone.global_basis.is_equal_approx(Basis()), "ordinary")
		expect.between(zone.position.y, -0.02, 0.02, "its height")
		var out := maxf(absf(zone.position.x), absf(zone.position.z))
		expect.between(out, 14, 23, "how far it is from the house's middle")
		for other: LcpZone in zones + [old]:
			if other != zone:
				expect.between(
					zone.global_position.distance_to(other.global_position), 18, INF, "apart"
				)
	crowd.advance(90.0)
	var idle := zones.filter(func(zone: LcpZone): return zone.get_visitors().is_empty())
	expect.equal(idle, [], "zones with no visitor")


func test_the_mix_is_kept_and_the_seed_repeats_it_before_the_start_too() -> void:
	add(Build.slab(30))
	var crowd := add_crowd({random_seed = 5})
	var mix := {&"park": 2, "Bus Stop": 1, LcpZone.PRESET_BAR: 1.0, "SHOP": 0}
	var early := layout(crowd.generate_zones(8, mix))
	await start_of(crowd)
	expect.equal(layout(crowd.generate_zones(8, mix)), early, "the layout after the start")
	var kinds := early.map(func(entry: Array): return entry[0])
	expect.equal(
		[kinds.count("Park"), kinds.count("BusStop"), kinds.count("Bar")], [4, 2, 2], "kinds"
	)
	crowd.random_seed = 6
	expect.that(layout(crowd.generate_zones(8, mix)) != early, "another seed gives another")


func test_each_storey_gets_its_share() -> void:
	add(Build.plaza(20))
	add(Build.plaza(20, 4))
	add(Build.link(Vector3(0, 0, 0), Vector3(3, 4, 0)))
	var zones := (await started_crowd()).generate_zones(8)
	expect.between(
		zones.filter(func(zone: LcpZone): return zone.position.y > 2).size(), 3, 5, "above"
	)


func test_presets_suit_roles_of_other_names() -> void:
	add(Build.plaza())
	var roles: Array[Dictionary] = [{name = "Pupil", age_min = 6, age_max = 9}, {name = "Guard"}]
	var zones := (await started_crowd({}, roles)).generate_zones(1, {school = 1})
	expect.equal(zones[0].interests, {"Pupil": 1.0, "Guard": 0.05}, "a school's interests")


func test_too_many_and_bad_arguments_are_told() -> void:
	add(Build.plaza(6))
	var crowd := await started_crowd()
	for call: Array in [
		[-1, {}, "count is -1"],
		[2001, {}, "0 to 2000"],
		[3, {pub = 1}, '"pub" in the mix is no preset'],
		[3, {bar = NAN}, 'the weight of "bar"'],
		[3, {bar = 0}, "every weight"],
	]:
		expect.equal(crowd.generate_zones(call[0], call[1]).size(), 0, "zones")
		expect.error(["Crowd", "generate_zones", call[2]])
	expect.equal(level.find_children("", "LcpZone", true, false), [], "zones that were added")
	expect.between(crowd.generate_zones(100).size(), 4, 16, "zones that fit")
	expect.warning(["room for only", "of 100"])


## The kind and the position of each of `zones`, which are freed.
func layout(zones: Array[LcpZone]) -> Array:
	var entries := zones.map(
		func(zone: LcpZone): return [zone.name.rstrip("0123456789"), zone.position]
	)
	zones.map(func(zone: LcpZone): zone.free())
	return entries
