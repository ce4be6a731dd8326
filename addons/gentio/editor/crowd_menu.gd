@tool
extends MenuButton
# The Crowd menu: the jobs on the level, and the switches of what is drawn.

enum Item { SELECT = 1000, GENERATE, BAKE, DISCARD, CELLS, LABELS, GROUND, TILES, CLEARANCE }

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")

# Each with its text, and whether it is on at first. They belong to the project, not to a scene.
const EDITING := {
	Item.CELLS: ["Zone Cells", true],
	Item.LABELS: ["Zone Labels", true],
	Item.GROUND: ["Walkable Ground", false],
	Item.TILES: ["Ground Tiles", false],
	Item.CLEARANCE: ["Narrow Gaps and Low Ceilings", false],
}
const EDITING_FLAGS := {
	Item.CELLS: CrowdManager.DEBUG_DRAW_CELLS,
	Item.GROUND: CrowdManager.DEBUG_DRAW_GROUND,
	Item.TILES: CrowdManager.DEBUG_DRAW_TILES,
	Item.CLEARANCE: CrowdManager.DEBUG_DRAW_CLEARANCE,
}
# The id of each one's item is its flag.
const FLAGS := {
	CrowdManager.DEBUG_DRAW_ROUTES: "Routes",
	CrowdManager.DEBUG_DRAW_VELOCITIES: "Velocities",
	CrowdManager.DEBUG_DRAW_CELLS: "Cells",
	CrowdManager.DEBUG_DRAW_CLUSTERS: "Clusters",
	CrowdManager.DEBUG_DRAW_DENSITY: "Density",
	CrowdManager.DEBUG_DRAW_FOOTFALL: "Where People Go",
	CrowdManager.DEBUG_DRAW_GROUND: "Ground",
	CrowdManager.DEBUG_DRAW_TILES: "Tiles",
	CrowdManager.DEBUG_DRAW_CLEARANCE: "Clearance",
	CrowdManager.DEBUG_DRAW_PICKING: "Pick People in the Game",
}

var _context: Context


func _init(context: Context = null) -> void:
	_context = context
	text = "Crowd"
	flat = false
	theme_type_variation = &"FlatMenuButton"
	Look.wear(self, "crowd_manager.svg")
	var popup := get_popup()
	popup.hide_on_checkable_item_selection = false
	popup.add_item("Edit Roles and Interests", Item.SELECT)
	popup.add_item("Generate Zones...", Item.GENERATE)
	popup.add_item("Bake Ground", Item.BAKE)
	popup.add_item("Discard Saved Ground", Item.DISCARD)
	popup.add_separator("Show While Editing", Item.SELECT - 1)
	for item: Item in EDITING:
		popup.add_check_item(EDITING[item][0], item)
	popup.add_separator("Show in Preview and Game", Item.SELECT - 2)
	for flag: int in FLAGS:
		popup.add_check_item(FLAGS[flag], flag)
	popup.id_pressed.connect(_on_pressed)
	about_to_popup.connect(_refresh)
	_refresh()


func _is_on(item: Item) -> bool:
	var settings := EditorInterface.get_editor_settings()
	return settings.get_project_metadata("gentio", EDITING[item][0], EDITING[item][1])


func _refresh() -> void:
	var popup := get_popup()
	var shown := 0
	for item: Item in EDITING_FLAGS:
		shown |= EDITING_FLAGS[item] if _is_on(item) else 0
	_context.levels.set("shown_flags", shown)
	_context.levels.set("shows_labels", _is_on(Item.LABELS))
	for item: Item in EDITING:
		popup.set_item_checked(popup.get_item_index(item), _is_on(item))
	if Edits.is_live(_context.manager):
		popup.set_item_disabled(
			popup.get_item_index(Item.DISCARD), _context.manager._baked_ground.is_empty()
		)
		for flag: int in FLAGS:
			popup.set_item_checked(popup.get_item_index(flag), _context.manager.debug_draw & flag != 0)


func _on_pressed(id: int) -> void:
	var manager := _context.manager
	if id in EDITING:
		var settings := EditorInterface.get_editor_settings()
		settings.set_project_metadata("gentio", EDITING[id][0], not _is_on(id))
	elif id in FLAGS:
		Edits.change("Toggle " + FLAGS[id], manager, {debug_draw = manager.debug_draw ^ id})
	elif id == Item.SELECT:
		Edits.select(manager)
	elif id == Item.GENERATE:
		_context.generator.open(manager)
	elif id == Item.BAKE:
		_context.bake(manager)
	elif id == Item.DISCARD:
		_context.discard_bake(manager)
	_refresh()
