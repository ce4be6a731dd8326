@tool
extends Node
# What the panels share: the library's helpers, the manager at hand, and the jobs on its ground.

signal changed
signal cost_wanted

const Edits := preload("edits.gd")
const GeneratorDialog := preload("generator_dialog.gd")
const Look := preload("look.gd")

# The library's classes for the editor have no names that a script may use.
var levels: Node
var tables: RefCounted
# The manager of the selected node, else the one before, else the scene's first.
var manager: CrowdManager
var generator: GeneratorDialog
# The manager whose ground is saved as soon as it is read.
var _baking: CrowdManager


func _init(its_levels: Node = null, its_tables: RefCounted = null) -> void:
	levels = its_levels
	tables = its_tables


func _ready() -> void:
	generator = GeneratorDialog.new(levels, tables)
	generator.theme = EditorInterface.get_editor_theme()
	generator.laid_out.connect(add_nodes.bind("Generate Zones"))
	add_child(generator)
	levels.connect("changed", _refresh)
	EditorInterface.get_selection().selection_changed.connect(_refresh)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_refresh, CONNECT_DEFERRED)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_refresh, CONNECT_DEFERRED)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_on_reimported)


func _process(_delta: float) -> void:
	if not Edits.is_live(_baking):
		_baking = null
		return
	var ground: Dictionary = levels.ground_of(_baking)
	if ground.has("progress"):
		return
	if ground.has("problem"):
		Look.warn(ground.problem)
	elif ground.saved == "needless":
		Look.warn(
			"The ground is navigation regions, which need no bake. To bake, set ground_source."
		)
	else:
		Edits.change("Bake Ground", _baking, {_baked_ground = levels.bake_of(_baking)})
	_baking = null


func bake(crowd: CrowdManager) -> void:
	_baking = crowd
	levels.doubt_grounds()


func discard_bake(crowd: CrowdManager) -> void:
	Edits.change("Discard Saved Ground", crowd, {_baked_ground = PackedByteArray()})


# Has the next click on the level choose a surface to give a cost.
func pick_cost() -> void:
	cost_wanted.emit()


# Puts new nodes, whose transforms are global, in the level: zones beside those that are there.
func add_nodes(crowd: CrowdManager, nodes: Array, action: String) -> void:
	var parent: Node = tables.level_of(crowd)
	var scene := EditorInterface.get_edited_scene_root()
	for zone: LcpZone in tables.zones_of(crowd) if nodes.any(_is_zone) else []:
		var holder := zone.get_parent()
		if (
			holder.get_class() in ["Node", "Node3D"]
			and holder.owner == scene
			and zone.owner == scene
		):
			var is_shelf := holder.get_children().all(_is_zone)
			parent = holder if is_shelf and parent.is_ancestor_of(holder) else parent
		break
	var history := Edits.begin(action)
	for node: Node3D in nodes:
		if parent is Node3D:
			node.transform = parent.global_transform.affine_inverse() * node.transform
		Edits.add(parent, node, -1, node.get_children())
	history.commit_action()
	if nodes.size() == 1:
		Edits.select(nodes[0])


func _is_zone(node: Node) -> bool:
	return node is LcpZone


func _refresh() -> void:
	var managers: Array = levels.managers()
	var chosen: CrowdManager = manager if is_instance_valid(manager) else null
	for node: Node in EditorInterface.get_selection().get_selected_nodes().slice(0, 1):
		var its: CrowdManager = tables.manager_of(node.get_parent() if node is AgentRole else node)
		chosen = its if its else chosen
	manager = chosen if chosen in managers else (null if managers.is_empty() else managers[0])
	changed.emit()


func _on_reimported(_paths: PackedStringArray) -> void:
	levels.doubt_grounds()
