extends "res://support/life_case.gd"
## Boxes that are dear, blocked, busier or one-way.

const WEST := Vector3(-15, 0, 0)
const EAST := Vector3(15, 0, 0)


func test_dear_and_blocked_ones_are_gone_round_until_they_are_freed() -> void:
	add(Build.plaza())
	var crowd := await started_crowd()
	for settings: Dictionary in [{travel_cost = 10}, {blocked = true}]:
		var area := add(CrowdArea.new(), settings.merged({size = Vector3(8, 2, 8)}))
		crowd.advance(1.0)
		expect.between(widest(walk(crowd, WEST, EAST)), 3.9, 5.5, "metres aside")
		area.free()
		crowd.advance(1.0)
		expect.between(widest(walk(crowd, WEST, EAST)), 0, 0.3, "metres aside without it")


func test_a_blocked_one_puts_people_out_and_spares_the_floor_above() -> void:
	add(Build.plaza())
	add(Build.plaza(20, 3))
	var crowd := await started_crowd()
	var ids := crowd.spawn(&"adult", [Vector3(1, 0, 0), Vector3(1, 3, 0)])
	crowd.hold(ids)
	add(
		CrowdArea.new(),
		{blocked = true, rotation = Vector3(0, PI / 2, 0), size = Vector3(12, 2, 4)}
	)
	crowd.advance(1.0)
	expect.near(where(crowd, ids[0]), Vector3(2.2, 0, 0), 0.3, "the one below")
	expect.near(where(crowd, ids[1]), Vector3(1, 3, 0), 0.1, "the one above")


func test_it_applies_to_its_roles_alone() -> void:
	add(Build.plaza())
	var area := add(CrowdArea.new(), {blocked = true, size = Vector3(8, 2, 8), roles = ["Child"]})
	var crowd := await started_crowd()
	for kept_out: StringName in [&"child", &"adult"]:
		area.roles = [kept_out]
		crowd.advance(1.0)
		for role: StringName in [&"child", &"adult"]:
			var is_round := widest(walk(crowd, WEST, EAST, role)) > 3.9
			expect.equal(is_round, role == kept_out, "%s goes round one for %s" % [role, kept_out])


func test_one_way_is_taken_along_and_gone_round_against() -> void:
	add(Build.slab(20))
	for z: Array in [[-20, 19], [1, 9], [12, 8]]:
		add(Build.collider(AABB(Vector3(-2, 0, z[0]), Vector3(4, 3, z[1]))))
	add(CrowdArea.new(), {one_way = true, rotation = Vector3(0, -PI / 2, 0)})
	var crowd := await started_crowd()
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 0.5, "metres aside along it")
	expect.between(widest(walk(crowd, EAST, WEST)), 10, 12, "metres aside against it")
	expect.between(widest(walk(crowd, EAST / 5, WEST / 5)), 10, 12, "the same from near by")
	add(CrowdArea.new(), {blocked = true, position = Vector3(0, 0, 11)})
	crowd.advance(1.0)
	expect.between(widest(walk(crowd, EAST, WEST)), 0, 1, "metres aside with no other way")


func test_wanderers_keep_to_a_one_way() -> void:
	add(Build.plaza())
	add(CrowdArea.new(), {one_way = true, size = Vector3(12, 2, 20)})
	var crowd := await started_crowd({population = 150, company_share = 0})
	var counts := [0, 0]
	for second in 60:
		crowd.advance(1.0)
		var ids := crowd.get_agents_in_box(AABB(Vector3(-5, -1, -9), Vector3(10, 3, 18)))
		for velocity in crowd.get_velocities(ids):
			counts[int(velocity.z > 0)] += int(absf(velocity.z) > 0.4)
	expect.between(counts[1] / float(counts[0]), 0, 0.02, "those against, over those along")


func test_the_density_is_there_at_the_start_and_lasts() -> void:
	add(Build.plaza(60))
	var densities := {-40: 3.0, 40: 1.0, 0: 0.0}
	for x: int in densities:
		add(
			CrowdArea.new(),
			{position = Vector3(x, 0, 0), size = Vector3(30, 2, 60), density = densities[x]}
		)
	var crowd := await started_crowd({population = 900, company_share = 0})
	var count := func(x: int) -> int:
		return crowd.get_agents_in_box(AABB(Vector3(x - 15, -1, -30), Vector3(30, 3, 60))).size()
	expect.between(count.call(-40) / float(count.call(40)), 2.3, 3.9, "the busy one at the start")
	var sums := Vector3.ZERO
	for step in 20:
		crowd.advance(30.0)
		sums += Vector3(count.call(-40), count.call(40), count.call(0))
	expect.between(sums.x / sums.y, 2.3, 3.9, "the busy one later")
	expect.between(sums.z / sums.y, 0, 0.02, "the empty one")


func test_it_goes_along_with_its_level_and_nothing_is_built() -> void:
	add(Build.plaza())
	add(CrowdArea.new(), {blocked = true, size = Vector3(8, 2, 8)})
	var post: CrowdPost = add(CrowdPost.new(), {position = Vector3(9, 0, 9)})
	var crowd := await started_crowd()
	var changes := record(crowd.ground_changed)
	level.position = Vector3(1000.3, 5, 0)
	crowd.advance(5.0)
	var track := walk(crowd, level.position + WEST, level.position + EAST)
	expect.between(widest(track), 3.9, 5.5, "metres aside")
	expect.equal(changes.size(), 0, "changes of the ground")
	expect.near(where(crowd, post.get_agent()), post.global_position, 0.1, "a post's person")


func test_what_cannot_work_is_warned_of() -> void:
	add(Build.plaza())
	add(CrowdArea.new(), {name = "Flat", size = Vector3(0, 2, 4)})
	add(CrowdArea.new(), {name = "Aloft", position = Vector3(0, 9, 0)})
	add(CrowdArea.new(), {name = "Typo", roles = ["chlid"]})
	add(CrowdArea.new(), {name = "Odd", density = NAN})
	await started_crowd({population = 20})
	var said := "\n".join(expect.take_messages())
	for words in [
		'"Flat": seen from', '"Aloft": it holds no', 'mean "child"', '"Odd": density is NaN'
	]:
		expect.that(words in said, words + " is in " + said)


func test_too_many_lists_of_roles_are_refused() -> void:
	add(Build.plaza())
	for count in 33:
		add(CrowdArea.new(), {roles = ["child", str(count)]})
	await started_crowd()
	expect.that("33 different lists" in "".join(expect.take_messages()), "it says so")
