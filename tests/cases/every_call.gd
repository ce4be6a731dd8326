extends "res://support/life_case.gd"
## Calls every method, setters included, with hostile values of the right types.

const ROUNDS := 12
## These take long with a large but legal value, or write files.
const SPARED := ["advance", "set_population", "set_thread_count", "start_recording"]

var random := RandomNumberGenerator.new()


func test_no_call_breaks_it_before_the_start_in_play_in_a_handler_or_out_of_the_tree() -> void:
	for moment: String in ["before", "in play", "in a handler", "out of the tree"]:
		random.seed = moment.hash()
		add(Build.plaza())
		var zone := add_zone(Vector3.ZERO, {adult = 1.0})
		var crowd := add_crowd({population = 30}, [{name = "Adult"}])
		var subjects := [crowd, zone, crowd.get_child(0), add(CrowdSource.new())]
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
		var panics := expect.take_messages().filter(func(message): return "panic" in message)
		expect.equal(panics.slice(0, 2), [], moment + ": panics")
		crowd.free()
		clear()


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
