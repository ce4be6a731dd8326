extends "res://support/life_case.gd"
## The population's pairs, families, friends and dogs.

const DOG := {
	name = "Dog",
	share = 0.1,
	figure = AgentRole.FIGURE_DOG,
	speed_model = AgentRole.SPEED_RANGE,
	age_min = 1,
	age_max = 12,
	height_min = 0.5,
	height_max = 0.8,
	weight_min = 10,
	weight_max = 30,
}


func test_a_share_walks_in_company_with_ages_that_fit_and_the_same_bodies() -> void:
	add(Build.plaza(60))
	var bodies := []
	for share: float in [0.0, 0.4, 0.7]:
		var crowd := await started_crowd({population = 1000, company_share = share})
		var groups := groups_of(crowd)
		var sizes := groups.map(func(ids: PackedInt64Array) -> int: return ids.size())
		var in_company: int = sizes.reduce(func(a: int, b: int) -> int: return a + b, 0)
		expect.between(in_company, 1000 * share - 5, 1000 * share + 5, "people in company")
		expect.between(sizes.count(2), sizes.size() * 0.5, sizes.size() * 0.85, "pairs")
		for ids in groups:
			var ages := Array(ids).map(func(id: int) -> float: return crowd.get_agent(id).age)
			var gap: float = ages.max() - ages.min()
			var is_family: bool = ages.min() < 12 and gap >= 18
			expect.that(is_family or gap < 5 + 0.45 * ages.min(), "ages %s fit" % [ages])
			expect.between(spread(crowd.get_positions(ids)), 0, 1.3, "metres apart at the start")
		var describe := func(id: int) -> Array:
			return [crowd.get_agent(id).role, crowd.get_agent(id).preferred_speed]
		bodies.append(Array(crowd.get_agent_ids()).map(describe))
		crowd.free()
	expect.that(bodies[0] == bodies[1] and bodies[0] == bodies[2], "company changes no body")


## Pairs are 0.7 to 0.9 m apart and 7 to 9% slower than singles in the ETH and UCY recordings.
func test_pairs_walk_abreast_as_measured_ones_do() -> void:
	add(Build.plaza(300))
	for has_lod: bool in [false, true]:
		var crowd := await started_crowd({population = 3000, lod_enabled = has_lod})
		var pairs := groups_of(crowd).filter(func(ids: Array) -> bool: return ids.size() == 2)
		var gaps := []
		var leads := []
		crowd.advance(8.0)
		var singles := Array(crowd.get_agent_ids()).filter(func(id): return crowd.get_agent(id).group < 0)
		var slowing := 1 - pace_of(crowd, pairs) / pace_of(crowd, singles.map(func(id): return [id]))
		for look in 10:
			crowd.advance(2.0)
			for ids: PackedInt64Array in pairs:
				var at := crowd.get_positions(ids)
				var velocity := middle(crowd.get_velocities(ids))
				gaps.append(at[0].distance_to(at[1]))
				leads.append(absf((at[0] - at[1]).dot(velocity.normalized())))
		expect.between(median(gaps), 0.7, 0.9, "metres apart")
		expect.between(median(leads), 0, 0.25, "metres that one is ahead")
		expect.between(slowing, 0.07, 0.09, "how much slower than singles")
		crowd.free()


func test_three_bend_to_a_v_in_a_crowd() -> void:
	add(Build.region(Rect2(-70, -4, 140, 8)))
	var bends := []
	for others: int in [0, 480]:
		var crowd := await started_crowd({lod_enabled = false})
		var three := crowd.spawn(
			&"adult", [Vector3(-50, 0, 0), Vector3(-50, 0, 1), Vector3(-50, 0, -1)]
		)
		crowd.form_group(three, CrowdManager.FORMATION_LOOSE)
		crowd.send(three, Vector3(65, 0, 0))
		if others > 0:
			var stream := crowd.spawn(
				&"adult", lattice(Rect2(-69, -4, 60, 8), others), {preferred_speed = 1.25}
			)
			crowd.send_each(
				stream,
				Array(crowd.get_positions(stream)).map(func(at): return at + Vector3(75, 0, 0))
			)
		crowd.advance(6.0)
		var wings := []
		for look in 40:
			crowd.advance(0.5)
			var at := Array(crowd.get_positions(three))
			at.sort_custom(func(a: Vector3, b: Vector3) -> bool: return a.z < b.z)
			wings.append((at[0].x + at[2].x) / 2 - at[1].x)
		bends.append(mean(wings))
		crowd.free()
	expect.between(bends[0], -0.15, 0.15, "metres that the wings are ahead in the open")
	expect.between(bends[1], bends[0] + 0.15, 1.0, "and in a crowd")


func test_company_files_through_a_door_and_waits_for_a_straggler() -> void:
	add_rooms(0.9)
	var crowd := await started_crowd({lod_enabled = false})
	var ids := crowd.spawn(&"adult", lattice(Rect2(-12, 4, 1, 3), 3))
	ids.append_array(crowd.spawn(&"adult", [Vector3(-19, 0, 5)]))
	var arrivals := record(crowd.agent_arrived)
	crowd.form_group(ids, CrowdManager.FORMATION_LOOSE)
	crowd.send(ids, Vector3(15, 0, -5), 1.0)
	crowd.advance(2.5)
	expect.near(where(crowd, ids[0]), Vector3(-11.75, 0, 4.75), 0.8, "the leader, waiting")
	crowd.advance(6.0)
	var widest_spread := 0.0
	for look in 80:
		crowd.advance(0.5)
		widest_spread = maxf(widest_spread, spread(crowd.get_positions(ids)))
	expect.between(widest_spread, 0.5, 3.0, "metres from their middle")
	expect.equal(arrivals.size(), 4, "arrivals")


func test_an_adult_leaves_a_child_at_school_walks_on_and_meets_them_again() -> void:
	add(Build.plaza(40))
	var school := add_zone(Vector3(15, 0, 0), {child = 1.0}, {stay_min = 25, stay_max = 25})
	for has_lod: bool in [false, true]:
		var crowd := await started_crowd({lod_enabled = has_lod})
		var ids := crowd.spawn(&"adult", [Vector3(-15, 0, 0)])
		ids.append_array(crowd.spawn(&"child", [Vector3(-15, 0, 1)], {age = 7}))
		crowd.form_group(ids, CrowdManager.FORMATION_LOOSE)
		var entries := record(crowd.agent_entered_zone)
		expect.between(time_until(crowd, func(): return entries.size() > 0, 60), 15, 40, "seconds")
		expect.between(
			where(crowd, ids[0]).distance_to(school.position), 5, 14, "the adult's metres"
		)
		crowd.advance(20.0)
		expect.between(spread(crowd.get_positions(ids)), 6, INF, "half the metres between them")
		var have_met := func(): return spread(crowd.get_positions(ids)) < 0.8
		expect.between(time_until(crowd, have_met, 60), 5, 45, "seconds until they meet")
		expect.equal(entries, [[ids[1], school]], "stays")
		crowd.free()


func test_a_dog_keeps_by_its_owner_into_a_place_and_out_by_an_exit() -> void:
	add_rooms(2.0)
	add_zone(Vector3(10, 0, 0), {person = 1.0}, {stay_min = 10, stay_max = 20})
	var crowd := await started_crowd({population = 110}, [{name = "Person"}, DOG])
	var is_dog := func(id: int) -> bool: return crowd.get_agent(id).role == &"Dog"
	var dogs := Array(crowd.get_agent_ids()).filter(is_dog)
	var owners := dogs.map(func(id): return crowd.get_group_members(crowd.get_agent(id).group)[0])
	var gaps := []
	for look in 45:
		crowd.advance(2.0)
		for i in dogs.size():
			gaps.append(where(crowd, dogs[i]).distance_to(where(crowd, owners[i])))
	expect.equal([dogs.size(), owners.any(is_dog)], [10, false], "dogs, and dogs that lead")
	expect.between(median(gaps), 0.4, 1.5, "metres from the owner")
	expect.between(gaps.max(), 1, 8, "the most metres")
	var exit := add_exit(Vector3(-15, 0, 0))
	crowd.visit(Array(crowd.get_agent_ids()).filter(func(id): return id not in dogs), exit)
	crowd.advance(120.0)
	expect.equal(crowd.get_agent_count(), 0, "who is left")


func test_a_role_can_walk_alone() -> void:
	add(Build.plaza())
	var roles: Array[Dictionary] = [{name = "Guard", company = AgentRole.COMPANY_ALONE}]
	expect.equal(groups_of(await started_crowd({population = 100}, roles)).size(), 0, "groups")


## The mean share of their preferred speed at which those of `groups` go that walk.
func pace_of(crowd: CrowdManager, groups: Array) -> float:
	var paces := []
	for ids: PackedInt64Array in groups:
		var speed := middle(crowd.get_velocities(ids)).length()
		if speed > 0.3:
			paces.append(speed / mean(Array(ids).map(func(id): return crowd.get_agent(id).preferred_speed)))
	return mean(paces)
