extends SceneTree
## Writes the manual's reference from the editor's help and the classes' own lists of members.

const PAGE := "res://../docs/reference.md"
const CLASSES: Array[String] = [
	"CrowdManager",
	"LcpZone",
	"AgentRole",
	"CrowdArea",
	"CrowdPost",
	"CrowdSeats",
	"CrowdSource",
	"CrowdLink",
	"CrowdBehavior",
	"CrowdCharacter",
	"CrowdSynchronizer",
]
const PREFACE := """# Reference

This is the editor's help (F1) as a page. `cargo xtask reference` writes it from the doc comments.
Units are metres, seconds, kilograms and years.
"""
## Stands for a description that is missing.
const UNDESCRIBED := "(no description)"


func _initialize() -> void:
	var path := ProjectSettings.globalize_path(PAGE)
	quit(int(not FileAccess.open(path, FileAccess.WRITE).store_string(page())))


static func page() -> String:
	var help := read_help()
	var links := CLASSES.map(func(type: String) -> String: return "[%s]" % type)
	var parts: Array[String] = [PREFACE + "\n" + markdown(", ".join(links))]
	for type in CLASSES:
		var own: Dictionary = help[type]
		parts.append("## %s\n\nExtends `%s`." % [type, ClassDB.get_parent_class(type)])
		var about: String = own.brief_description + "[br][br]" + own.get("description", "")
		parts.append(markdown(about).replace("<br>", "\n").strip_edges())
		parts.append_array(properties(type, own))
		parts.append_array(table(["Method", "Returns", ""], methods(type, own)))
		parts.append_array(table(["Signal", ""], signals(type, own)))
		parts.append_array(table(["Constant", "Value", ""], constants(type, own)))
	return "\n\n".join(parts) + "\n"


## By class, the descriptions of its members, under keys such as "method send".
static func read_help() -> Dictionary:
	var help := {}
	for document: String in ClassDB.class_call_static(&"CrowdManager", &"_get_help"):
		var parser := XMLParser.new()
		parser.open_buffer(document.to_utf8_buffer())
		var own := {}
		var key := ""
		while parser.read() == OK:
			if parser.get_node_type() == XMLParser.NODE_TEXT:
				own[key] = (own.get(key, "") + parser.get_node_data()).strip_edges()
			elif parser.get_node_type() == XMLParser.NODE_ELEMENT:
				var tag := parser.get_node_name()
				if tag == "class":
					help[parser.get_named_attribute_value("name")] = own
				elif tag in ["member", "method", "signal", "constant"]:
					key = tag + " " + parser.get_named_attribute_value("name")
				elif tag.ends_with("description") and not " " in key:
					key = tag
	return help


## A table for each of the inspector's groups.
static func properties(type: String, help: Dictionary) -> Array[String]:
	var groups := {"Property": []}
	var title := "Property"
	var fresh: Object = ClassDB.instantiate(type)
	for property in ClassDB.class_get_property_list(type, true):
		var name: String = property.name
		if property.usage & PROPERTY_USAGE_GROUP:
			title = name if name else "Property"
		elif property.type != TYPE_NIL and not name.begins_with("_"):
			var usual := literal(fresh.get(name))
			var row := [
				"`%s`" % name, type_of(property), "`%s`" % usual, text(help, "member", name)
			]
			groups.get_or_add(title, []).append(row)
	if fresh is Node:
		fresh.free()
	var tables: Array[String] = []
	for group: String in groups:
		tables.append_array(table([group, "Type", "Default", ""], groups[group]))
	return tables


static func methods(type: String, help: Dictionary) -> Array:
	var accessors: Array[StringName] = []
	for property in ClassDB.class_get_property_list(type, true):
		accessors.append(ClassDB.class_get_property_getter(type, property.name))
		accessors.append(ClassDB.class_get_property_setter(type, property.name))
	var rows := []
	for method in ClassDB.class_get_method_list(type, true):
		var name: String = method.name
		if (
			not name in accessors
			and (not name.begins_with("_") or method.flags & METHOD_FLAG_VIRTUAL)
		):
			var prefix := "static " if method.flags & METHOD_FLAG_STATIC else ""
			var call := "`%s%s`" % [prefix, signature(method)]
			rows.append([call, type_of(method.return), text(help, "method", name)])
	rows.sort()
	return rows


static func signals(type: String, help: Dictionary) -> Array:
	var rows := []
	for event in ClassDB.class_get_signal_list(type, true):
		rows.append(["`%s`" % signature(event), text(help, "signal", event.name)])
	rows.sort()
	return rows


## By their first word, as the order in which the families register differs from build to build.
static func constants(type: String, help: Dictionary) -> Array:
	var families := {}
	for name in ClassDB.class_get_integer_constant_list(type, true):
		var value := str(ClassDB.class_get_integer_constant(type, name))
		var family: Array = families.get_or_add(name.get_slice("_", 0), [])
		family.append(["`%s`" % name, value, text(help, "constant", name)])
	families.sort()
	var rows := []
	for family: Array in families.values():
		rows.append_array(family)
	return rows


static func signature(method: Dictionary) -> String:
	var arguments: Array[String] = []
	var required: int = method.args.size() - method.default_args.size()
	for argument: Dictionary in method.args:
		var spare := arguments.size() - required
		var usual := " = " + literal(method.default_args[spare]) if spare >= 0 else ""
		arguments.append("%s: %s%s" % [argument.name, type_of(argument), usual])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func type_of(value: Dictionary) -> String:
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return value.class_name if value.class_name else type_string(value.type)


static func literal(value: Variant) -> String:
	match typeof(value):
		TYPE_FLOAT:
			return String.num(value, 4).to_upper()
		TYPE_OBJECT:
			return "null"
		TYPE_DICTIONARY when value.is_empty():
			return "{}"
		var kind when kind >= TYPE_ARRAY and value.is_empty():
			return "[]"
	return var_to_str(value).replace("\n", "")


static func text(help: Dictionary, kind: String, name: String) -> String:
	var found: String = help.get(kind + " " + name, "")
	return markdown(found).replace("|", "\\|") if found else UNDESCRIBED


static func markdown(help: String) -> String:
	help = help.replace("[br]", "<br>").replace("\n", " ")
	for rule: Array in [
		[r"\[/?code\]", "`"],
		[r"\[(?:method|member|signal|constant|param) ([\w.]+)\]", "`$1`"],
		[r"\[(?!(?:%s)\])([A-Z]\w+)\]" % "|".join(CLASSES), "`$1`"],
		[r"\[/?b\]", "**"],
	]:
		help = RegEx.create_from_string(rule[0]).sub(help, rule[1], true)
	for type in CLASSES:
		help = help.replace("[%s]" % type, "[`%s`](#%s)" % [type, type.to_lower()])
	return help


## None, or one.
static func table(titles: Array, rows: Array) -> Array[String]:
	if rows.is_empty():
		return []
	var line := func(cells: Array) -> String: return "| %s |" % " | ".join(cells)
	return ["\n".join([line.call(titles), "|---".repeat(titles.size()) + "|"] + rows.map(line))]
