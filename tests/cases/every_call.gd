extends "res://support/life_case.gd"
## Calls every method, setters included, with hostile values and with those of wrong types.

const ROUNDS := 12
## These take long with a large but legal value, or write files.
const SPARED := ["advance", "set_population", "set_thread_count", "start_recording", "save_to_file"]

var random := RandomNumberGenerator.new()


func test_no_call_breaks_it_before_the_start_in_play_in_a_handler_or_out_of_the_tree() -> void:
	for moment: String in ["before", "in play", "in a handler", "out of the tree"]:
		random.seed = moment.hash()
		add(Build.plaza())
		var zone := add_zone(Vector3.ZERO, {adult = 1.0})
		var crowd := add_crowd({population = 30}, [{name = "Adult"}])
		var subjects := [crowd, zone, crowd.get_child(0)] + directions(zone)
		if moment != "before":
			await start_of(crowd)
		if moment == "out of the tree":
			level.remove_child(crowd)
		if moment == "in a handler":
			crowd.agent_spawned.connect(func(_id): pester(subjects), CONNECT_ONE_SHOT)
			crowd.spawn(&"adult", [Vector3.ZERO])
			crowd.advance(TICK)
		else:
			pester(subjects)
		if not crowd.is_inside_tree():
			add(crowd)
		await frames(4)
		crowd.advance(0.5)
		expect.that(
			Array(everywhere(crowd)).all(func(at): return at.is_finite()), moment + ": finite"
		)
		expect.no_panic(moment + ": panics")
		crowd.free()
		clear()


func test_a_freed_node_is_refused_by_name() -> void:
	add(Build.plaza())
	var crowd := await started_crowd({population = 3})
	var source: CrowdSource = add(CrowdSource.new())
	var zone := LcpZone.new()
	zone.free()
	# With every type known, GDScript passes the node's bare address.
	var ids := crowd.get_agent_ids()
	crowd.visit(ids, zone)
	crowd.follow(ids, zone)
	crowd.chase(ids, zone)
	crowd.watch(ids, zone)
	crowd.take_over(1, zone)
	crowd.set_crossing_open(zone, false)
	crowd.is_crossing_open(zone)
	crowd.get_agents_on_crossing(zone)
	crowd.set_level(zone)
	source.set_destination(zone)
	CrowdCharacter.bake(zone)
	var refusals := expect.take_messages().filter(func(it): return "has been freed" in it)
	expect.equal(refusals.size(), 11, "errors that say so")
	expect.equal(crowd.get_agent_from_node(zone), -1, "whose it is")
	expect.equal(crowd.get_agent(1).state, &"wandering", "the state")
	expect.take_messages()


func test_no_value_of_a_wrong_type_breaks_it() -> void:
	add(Build.plaza())
	var zone := add_zone(Vector3.ZERO, {adult = 1.0})
	var crowd := await started_crowd({population = 30}, [{name = "Adult"}])
	var subjects := [crowd, zone, crowd.get_child(0), CrowdCharacter.new()] + directions(zone)
	var freed := Node.new()
	freed.free()
	for wrong: Variant in [null, "text", Vector2.ONE, [null, "a"], {a = []}, Curve.new(), freed]:
		for subject: Object in subjects:
			for method in ClassDB.class_get_method_list(subject.get_class(), true):
				if (
					method.name not in SPARED + ["restart"]
					and not method.flags & METHOD_FLAG_VIRTUAL
				):
					subject.callv(method.name, method.args.map(func(_it): return wrong))
			for property in ClassDB.class_get_property_list(subject.get_class(), true):
				subject.set(property.name, wrong)
		await frames(2)
		crowd.advance(0.2)
	expect.that(Array(everywhere(crowd)).all(func(at): return at.is_finite()), "finite")
	expect.no_panic()


func directions(zone: LcpZone) -> Array:
	zone.add_child(CrowdSeats.new())
	return (
		(
			[
				CrowdSource.new(),
				CrowdArea.new(),
				CrowdPost.new(),
				CrowdLink.new(),
				CrowdSynchronizer.new()
			]
			. map(add)
		)
		+ zone.get_children()
	)


func pester(subjects: Array) -> void:
	for attempt in ROUNDS:
		for subject: Node in subjects:
			for method in ClassDB.class_get_method_list(subject.get_class(), true):
				var is_spared: bool = method.name in SPARED or method.flags & METHOD_FLAG_VIRTUAL
				if (
					not is_spared
					and (method.name not in ["restart", "set_level"] or attempt == ROUNDS - 1)
				):
					subject.callv(method.name, method.args.map(hostile.bind(subjects)))
		subjects[0].advance(0.1)


func hostile(argument: Dictionary, subjects: Array) -> Variant:
	var is_its := func(node: Node) -> bool: return node.is_class(argument.class_name)
	var choices: Array = (
		{
			TYPE_NIL: [null, 3, "text", Curve.new()] + level.get_children() + subjects,
			TYPE_BOOL: [true, false],
			TYPE_INT: [0, 1, 2, 3, -1, 1 << 62, -(1 << 62)],
			TYPE_FLOAT: [0.0, 0.5, 5.0, -1.0, NAN, INF, 1e30],
			TYPE_STRING_NAME: [&"", &"adult", &"ADULT", &"walk"],
			TYPE_VECTOR3:
			[Vector3.ZERO, Vector3(3, 0, 9), Vector3.INF, Vector3(NAN, 0, 0), Vector3.ONE * 9e5],
			TYPE_AABB:
			[AABB(), AABB(Vector3.ONE * 9, Vector3.ONE * -20), AABB(Vector3.INF, Vector3.ONE)],
			TYPE_DICTIONARY: [{}, {adult = NAN}, {1: null}, {age = "old"}, {adult = 1}],
			TYPE_PACKED_INT64_ARRAY: [[], [1, 1, 2], [-1, 1 << 62], range(30, 0, -1), [5, 6, 7]],
			TYPE_PACKED_VECTOR3_ARRAY:
			[[], [Vector3.INF], [Vector3.ZERO, Vector3.ZERO, Vector3.ONE]],
			TYPE_PACKED_BYTE_ARRAY: [[], [1, 2, 3]],
			TYPE_OBJECT: [null] + level.get_children().filter(is_its) + subjects.filter(is_its),
		}
		. get(argument.type, [type_convert(null, argument.type)])
	)
	var choice: Variant = choices[random.randi() % choices.size()]
	return (
		choice if argument.type in [TYPE_NIL, TYPE_OBJECT] else type_convert(choice, argument.type)
	)
