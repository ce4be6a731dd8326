extends "res://support/case.gd"
## Godot's regions and links: as the ground, and as marks on a bake.

const WEST := Vector3(-8, 0, 0)
const EAST := Vector3(8, 0, 0)
## It lies between west and east.
const LAWN := Rect2(-4, -4, 8, 8)
const ROLES: Array[Dictionary] = [{name = "Guest"}, {name = "Gardener", navigation_layers = 3}]


func test_regions_are_the_ground_and_a_disabled_one_is_not() -> void:
	add(Build.slab(30))
	add(Build.region(Rect2(-10, -2, 10, 4)))
	var annex := add(Build.region(Rect2(0.05, -1, 10, 2)))
	var crowd := await started_crowd()
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 1, "the detour across the join")
	annex.enabled = false
	crowd.restart()
	await start_of(crowd)
	expect.between(where(crowd, crowd.spawn(&"adult", [EAST])[0]).x, -0.5, 0, "the nearest ground")


func test_travel_cost_turns_people_aside_on_regions_and_on_a_bake() -> void:
	var lawn := add(Build.region(LAWN))
	for source: int in [CrowdManager.GROUND_BAKE, CrowdManager.GROUND_AUTO]:
		add(Build.slab() if source == CrowdManager.GROUND_BAKE else Build.plaza(10))
		lawn.travel_cost = 1.0
		var plain := await started_crowd({ground_source = source})
		expect.between(widest(walk(plain, WEST, EAST)), 0, 1, "the detour at cost 1")
		lawn.travel_cost = 8.0
		var costly := await started_crowd({ground_source = source})
		expect.between(widest(walk(costly, WEST, EAST)), 3.7, 6, "the detour at cost 8")


func test_layers_keep_a_role_out_on_regions_and_on_a_bake() -> void:
	add(Build.region(LAWN), {navigation_layers = 2})
	for source: int in [CrowdManager.GROUND_BAKE, CrowdManager.GROUND_AUTO]:
		add(Build.slab() if source == CrowdManager.GROUND_BAKE else Build.plaza(10))
		var crowd := await started_crowd({ground_source = source}, ROLES)
		expect.between(widest(walk(crowd, WEST, EAST, &"Gardener")), 0, 1, "the gardener's detour")
		expect.between(widest(walk(crowd, WEST, EAST, &"Guest")), 4, 6, "the guest's detour")


func test_a_passable_hedge_with_a_cost_is_crossed_only_when_it_must_be() -> void:
	add(Build.slab())
	add(Build.mesh(AABB(Vector3(-4, 0, -4), Vector3(8, 1, 8)))).add_to_group(&"gentio_passable")
	add(Build.region(LAWN), {travel_cost = 8.0})
	var crowd := await started_crowd({ground_source = CrowdManager.GROUND_BAKE})
	expect.between(widest(walk(crowd, WEST, EAST)), 3.7, 6, "the detour to its far side")
	expect.between(widest(walk(crowd, WEST, Vector3.ZERO)), 0, 1.5, "the detour to its middle")


func test_a_zone_off_the_regions_is_warned_of_with_the_setting() -> void:
	add(Build.slab(30))
	add(Build.plaza(5))
	add_zone(Vector3(20, 0, 20), {adult = 1.0}, {name = "Far", radius = 2})
	add_zone(Vector3.ZERO, {adult = 1.0}, {radius = 2})
	var crowd := await started_crowd()
	expect.warning(['LcpZone "Far"', "ground_source"])
	crowd.ground_source = CrowdManager.GROUND_BAKE
	crowd.restart()
	await start_of(crowd)
	expect.equal(expect.take_messages(), [], "messages once it bakes")


func test_a_small_region_with_a_cost_only_marks_the_bake() -> void:
	add(Build.slab())
	add(Build.region(LAWN), {travel_cost = 8.0})
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 3.7, 6, "the detour")
	var chosen := await started_crowd({ground_source = CrowdManager.GROUND_REGIONS})
	expect.near(chosen.get_closest_ground(EAST), Vector3(4, 0, 0), 0.3, "with GROUND_REGIONS")


func test_a_small_region_away_from_the_zones_only_marks_the_bake() -> void:
	add(Build.slab())
	add(Build.region(Rect2(-1, -1, 2, 2)))
	add_zone(EAST, {adult = 1.0}, {radius = 2})
	expect.between(widest(walk(await started_crowd(), WEST, EAST)), 0, 1, "the detour")


func test_regions_with_a_cost_are_the_ground_if_they_cover_it_or_lie_on_nothing() -> void:
	add(Build.plaza(9), {travel_cost = 2.0})
	var floor_body := add(Build.slab())
	var edge := Vector3(9, 0, 0)
	expect.near((await started_crowd()).get_closest_ground(edge * 2), edge, 0.3, "on a floor")
	Build.made(floor_body, {position = Vector3.DOWN * 30, scale = Vector3.ONE * 5})
	expect.near((await started_crowd()).get_closest_ground(edge * 2), edge, 0.3, "in the air")


func test_ground_regions_with_none_is_refused() -> void:
	add(Build.slab())
	await start_of(add_crowd({ground_source = CrowdManager.GROUND_REGIONS}))
	expect.error(['"Crowd"', "GROUND_REGIONS", "GROUND_AUTO"])


func test_a_role_with_no_ground_is_warned_of() -> void:
	add(Build.plaza())
	await started_crowd({population = 10}, [{name = "Guest"}, {name = "Fish", navigation_layers = 4}])
	expect.warning(['AgentRole "Fish"', "navigation_layers"])


func test_a_link_joins_two_islands_as_its_settings_say() -> void:
	add(Build.region(Rect2(-10, -3, 7, 6)))
	add(Build.region(Rect2(3, -3, 7, 6), 1.0))
	var link := add(Build.link(Vector3(-4, 0, 0), Vector3(4, 1, 0)))
	var east := EAST + Vector3.UP
	for row: Array in [
		[{}, [true, true]],
		[{bidirectional = false}, [true, false]],
		[{navigation_layers = 2}, [false, false]],
		[{navigation_layers = 1, enabled = false}, [false, false]],
	]:
		Build.made(link, row[0])
		var crowd := await started_crowd()
		var crossed := [not walk(crowd, WEST, east).is_empty(), not walk(crowd, east, WEST).is_empty()]
		expect.equal(crossed, row[1], "crossings there and back with %s" % row[0])


func test_a_link_leads_onto_a_baked_roof() -> void:
	add(Build.slab())
	add(Build.mesh(AABB(Vector3(0, 0, -4), Vector3(10, 3, 8))))
	add(Build.link(Vector3(-1, 0, 0), Vector3(1, 3, 0)))
	var track := walk(await started_crowd(), WEST, EAST + Vector3.UP * 3)
	expect.between(widest(track), 0, 1, "the detour")
