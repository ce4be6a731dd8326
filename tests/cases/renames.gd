extends "res://support/case.gd"
## Roles that are renamed in play.

var crowd: CrowdManager
var guard: AgentRole


func set_up() -> void:
	super()
	add(Build.plaza(10))
	crowd = await started_crowd({}, [{name = "Guard", tags = ["any"]}, {name = "Thief"}])
	guard = crowd.get_node("Guard")


func test_an_interest_in_a_former_name_beats_a_tag_and_yields_to_a_new_bearer() -> void:
	guard.name = "Watchman"
	var zone := add_zone(Vector3.ZERO, {guard = 1.0, any = -1.0})
	expect.between(visitors(zone, &"Watchman"), 5, 20, "visitors of the renamed role")
	crowd.add_child(Build.made(AgentRole.new(), {name = "Guard"}))
	expect.equal(visitors(zone, &"Watchman"), 0, "those once another role has its former name")
	expect.between(visitors(zone, &"Guard"), 5, 20, "that role's")


func test_former_names_that_a_script_sets_count_from_the_next_tick() -> void:
	var zone := add_zone(Vector3.ZERO, {sentry = 1.0})
	expect.equal(visitors(zone, &"Guard"), 0, "visitors")
	expect.warning(["sentry", "no role is named"])
	guard.former_names = ["Sentry"]
	expect.between(visitors(zone, &"Guard"), 5, 20, "visitors, once it is a former name")


func test_calls_and_sources_take_a_former_name() -> void:
	guard.name = "Watchman"
	guard.color = Color.CYAN
	crowd.get_node("Thief").tags = ["guard"]
	expect.equal(crowd.get_role_color(&"guard"), Color.CYAN, "the colour")
	crowd.spawn(&"guard", [Vector3(5, 0, 5)])
	add(CrowdSource.new(), {roles = {Guard = 1}})
	crowd.advance(5)
	expect.between(crowd.get_agent_count(), 3, 7, "people")
	for id in crowd.get_agent_ids():
		expect.equal(crowd.get_agent(id).role, &"Watchman", "their role")


func test_each_name_is_kept_once_and_the_present_one_never() -> void:
	guard.name = "Watchman"
	guard.name = "Sentry"
	expect.equal(former(guard), ["Guard", "Watchman"], "after two renames")
	guard.name = "Watchman"
	guard.name = "Guard"
	expect.equal(former(guard), [], "taken back at once")
	guard.name = "Watchman"
	await frames(1)
	guard.name = "guard"
	expect.equal(former(guard), ["Watchman"], "taken back after a save may have been made")
	guard.name = "GUARD"
	crowd.name = "Folk"
	expect.equal(former(guard), ["Watchman"], "in other letters, and under a renamed parent")


func test_names_that_godot_makes_up_are_not_kept() -> void:
	for is_readable: bool in [false, true]:
		var roles := [AgentRole.new(), AgentRole.new(), Build.made(AgentRole.new(), {name = "Thief"})]
		roles.map(crowd.add_child.bind(is_readable))
		for role: AgentRole in roles:
			var given := role.name
			role.name = "Extra" + "ABC"[roles.find(role)]
			expect.equal(former(role), [], "after " + given)
		roles.map(func(role: Node): role.free())
	guard.name = "Thief"
	expect.equal(guard.name, &"Thief2", "the name after a clash")
	guard.name = "Robber"
	expect.equal(former(guard), ["Guard"], "the former names")


func test_a_numbered_name_that_has_been_in_use_is_kept() -> void:
	var twin := guard.duplicate()
	crowd.add_child(twin, true)
	await frames(1)
	twin.name = "Sentry"
	expect.equal(former(twin), ["Guard2"], "the former names")


func test_a_duplicate_claims_no_name_of_its_original() -> void:
	guard.name = "Watchman"
	var twin := guard.duplicate()
	crowd.add_child(twin, true)
	twin.name = "Sentry"
	expect.equal([former(guard), former(twin)], [["Guard"], []], "the original's and the twin's")
	var copy := crowd.duplicate()
	add(copy)
	expect.equal(former(copy.get_node("Watchman")), ["Guard"], "those in a copy of the whole table")


func former(role: AgentRole) -> Array:
	return Array(role.former_names)


## How many of 20 newcomers are in `zone` after a while.
func visitors(zone: LcpZone, role: StringName) -> int:
	crowd.despawn(crowd.get_agent_ids())
	crowd.spawn(role, range(20).map(func(at: int): return Vector3(at * 0.8 - 8, 0, 7)))
	crowd.advance(25)
	return zone.get_visitors().size()
