@tool
extends Node
# Carries a role's interests over to its new name, wherever it is renamed. Undoing that renames it
# back, which carries them back. Those of other scenes find the role by its former names.

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Interests := preload("interests.gd")

# The property of each class that holds a table by role.
const TABLES := {"LcpZone": &"interests", "CrowdSource": &"roles"}

var _context: Context
# By the role's instance id: its name, and what each of its renames did to each table.
var _names: Dictionary[int, String] = {}
var _journals: Dictionary[int, Array] = {}


func _init(context: Context = null) -> void:
	_context = context


func _ready() -> void:
	get_tree().node_added.connect(_on_added)
	get_tree().node_renamed.connect(_on_renamed)
	for manager: CrowdManager in _context.levels.managers():
		manager.get_children().map(_on_added)


func _on_added(node: Node) -> void:
	if node is AgentRole:
		_names[node.get_instance_id()] = node.name


func _on_renamed(node: Node) -> void:
	var id := node.get_instance_id()
	if id not in _names:
		return
	var former := _names[id]
	_names[id] = node.name
	var manager := node.get_parent() as CrowdManager
	if not manager or Interests.is_alike(former, node.name):
		return
	var journal: Array = _journals.get_or_add(id, [])
	var is_undoing: bool = not journal.is_empty() and journal[-1].former == node.name
	if not is_undoing:
		journal.append({former = former, changes = {}})
	var changes: Dictionary = journal.pop_back().changes if is_undoing else journal[-1].changes
	var roles: Array = _context.tables.roles_of(manager)
	var names := roles.map(func(role: Dictionary) -> String: return role.name)
	var is_still_used := (names + Interests.tags_of(roles)).any(Interests.is_alike.bind(former))
	for kind: String in TABLES:
		for holder: Node in _context.tables.level_of(manager).find_children("", kind, true, false):
			if holder.owner and not Edits.is_editable(holder):
				continue
			var before: Dictionary = holder.get(TABLES[kind])
			var value: Variant = Interests.own(before, former)
			var change: Array = changes.get(holder.get_instance_id(), [null, null])
			if change[1] is Dictionary and change[1] == before:
				holder.set(TABLES[kind], change[0])
			elif value != null:
				var after := Interests.with(before, node.name, value)
				after = after if is_still_used else Interests.with(after, former, null)
				changes[holder.get_instance_id()] = [before, after]
				holder.set(TABLES[kind], after)
