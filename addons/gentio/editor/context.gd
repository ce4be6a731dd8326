@tool
extends Node
# What the panels share: the library's helpers, the manager at hand, and the jobs on its ground.

signal changed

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
	generator.laid_out.connect(add_zones.bind("Generate Zones"))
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


# Puts new zones, whose transforms are global, beside those that are there, and selects them.
func add_zones(crowd: CrowdManager, zones: Array, action: String) -> void:
	var parent: Node = tables.level_of(crowd)
	var scene := EditorInterface.get_edited_scene_root()
	for zone: LcpZone in tables.zones_of(crowd):
		var holder := zone.get_parent()
		if (
			holder.get_class() in ["Node", "Node3D"]
			and holder.owner == scene
			and zone.owner == scene
		):
			var is_shelf := holder.get_children().all(
				func(node: Node) -> bool: return node is LcpZone
			)
			parent = holder if is_shelf and parent.is_ancestor_of(holder) else parent
		break
	var history := Edits.begin(action)
	for zone: LcpZone in zones:
		if parent is Node3D:
			zone.transform = parent.global_transform.affine_inverse() * zone.transform
		Edits.add(parent, zone)
	history.commit_action()
	if zones.size() == 1:
		Edits.select(zones[0])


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
