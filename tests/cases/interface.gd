extends "res://support/case.gd"
## The names that games script against. A line of the sample is never changed or removed.

const Reference := preload("res://support/reference.gd")
const SAMPLE := "res://samples/interface.txt"


func test_every_released_name_is_still_there_and_every_new_one_is_listed() -> void:
	var listed := Array(FileAccess.get_file_as_string(SAMPLE).replace("\r", "").split("\n", false))
	var found := []
	for type: String in Reference.CLASSES:
		found.append_array(members(type).map(func(member): return type + " " + member))
	for line: String in listed:
		expect.that(line in found, "this has gone: " + line)
	for line: String in found:
		expect.that(line in listed, "add to the sample: " + line)


## A method has a line for each number of arguments, so that it may gain optional ones.
func members(type: String) -> Array:
	var lines := ["extends " + ClassDB.get_parent_class(type)]
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		lines.append(
			"const %s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)]
		)
	for property in ClassDB.class_get_property_list(type, true):
		if property.type != TYPE_NIL:
			# A scene stores only what differs from the default.
			var usual := var_to_str(ClassDB.class_get_property_default_value(type, property.name))
			lines.append(
				"var %s: %s = %s" % [property.name, Reference.type_of(property), usual.c_escape()]
			)
	for event in ClassDB.class_get_signal_list(type, true):
		lines.append("signal %s(%s)" % [event.name, ", ".join(event.args.map(Reference.type_of))])
	for method in ClassDB.class_get_method_list(type, true):
		if not method.name.begins_with("_") or method.flags & METHOD_FLAG_VIRTUAL:
			for count in range(
				method.args.size() - method.default_args.size(), method.args.size() + 1
			):
				var arguments := ", ".join(method.args.slice(0, count).map(Reference.type_of))
				lines.append(
					"func %s(%s) -> %s" % [method.name, arguments, Reference.type_of(method.return)]
				)
	lines.sort()
	return lines
