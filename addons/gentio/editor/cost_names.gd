@tool
extends PopupMenu
# Offers the names that a level's surfaces have, and adds the chosen one to `ground_costs`.

const Context := preload("context.gd")
const Edits := preload("edits.gd")

# That of a road.
const COST := 6.0
const KINDS := {item = "GridMap Items", material = "Materials", group = "Groups"}

var _context: Context
var _manager: CrowdManager


func _init(context: Context = null) -> void:
	_context = context
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	index_pressed.connect(_on_pressed)


# Each of `names` is a kind and a name. A `node` is offered a group of its own.
func list(manager: CrowdManager, names: Array, node: Node = null) -> void:
	_manager = manager
	clear()
	var all: Array = _context.levels.surfaces_of(manager)
	for kind: String in KINDS:
		var words := _of_kind(names, kind)
		if not words.is_empty():
			add_separator(KINDS[kind])
		for word: String in _patterns(words, _of_kind(all, kind)) + words:
			add_item(word)
			set_item_disabled(-1, manager.ground_costs.has(word))
	if node and node is not GridMap:
		add_separator("This Node")
		add_item(node.name.to_snake_case())
		set_item_metadata(-1, node)
	if item_count == 0:
		add_item("The level has no named surface. Click one.")
		set_item_disabled(-1, true)


static func _of_kind(names: Array, kind: String) -> Array:
	var own := names.filter(func(it: PackedStringArray) -> bool: return it[0] == kind)
	return own.map(func(it: PackedStringArray) -> String: return it[1])


# For the first word of each of `words` that several of `all` begin with.
static func _patterns(words: Array, all: Array) -> Array:
	var patterns := {}
	for word: String in words:
		var pattern := word.replace("-", "_").to_snake_case().get_slice("_", 0) + "*"
		if pattern not in patterns:
			patterns[pattern] = (
				all.filter(func(it: String) -> bool: return it.matchn(pattern)).size()
			)
	return patterns.keys().filter(func(pattern: String) -> bool: return patterns[pattern] > 1)


func _on_pressed(index: int) -> void:
	if not Edits.is_live(_manager):
		return
	var word := get_item_text(index)
	var node: Variant = get_item_metadata(index)
	var history := Edits.begin("Add Ground Cost")
	if Edits.is_live(node) and not node.is_in_group(word):
		history.add_do_method(node, "add_to_group", word, true)
		history.add_undo_method(node, "remove_from_group", word)
	Edits.put(_manager, {ground_costs = _manager.ground_costs.merged({word: COST})})
	history.commit_action()
	Edits.select.call_deferred(_manager)
