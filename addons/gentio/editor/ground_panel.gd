@tool
extends VBoxContainer
# The top of a manager's inspector: how its ground stands, and the buttons that work on it.

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")

const SAVED := {
	absent = "It is baked at each start.",
	fresh = "The bake is saved with the scene.",
	stale = "The saved bake is out of date.",
	unreadable = "The saved bake cannot be read.",
	needless = "It is navigation regions.",
}

var bake: Button
var status := Look.label("", true)
var _progress := ProgressBar.new()
var _context: Context
var _manager: CrowdManager
var _shown := {}


func _init(context: Context = null, manager: CrowdManager = null) -> void:
	_context = context
	_manager = manager
	var tip := "Lay out places on open ground"
	var generate := Look.button(
		"Generate Zones", "lcp_zone.svg", tip, context.generator.open.bind(manager)
	)
	tip = "Save the walkable ground with the scene, so that a game starts at once"
	bake = Look.button("Bake Ground", "Bake", tip, context.bake.bind(manager))
	for button: Button in [generate, bake]:
		button.size_flags_horizontal = SIZE_EXPAND_FILL
	status.add_theme_font_size_override(&"font_size", Look.small_font_size())
	Look.fill(self, [Look.fill(HFlowContainer.new(), [generate, bake]), _progress, status])


func _process(_delta: float) -> void:
	var is_live := Edits.is_live(_manager)
	var ground: Dictionary = _context.levels.ground_of(_manager) if is_live else _shown
	if ground == _shown:
		return
	_shown = ground
	_progress.visible = ground.has("progress")
	_progress.value = 100.0 * ground.get("progress", 0.0)
	bake.disabled = ground.get("saved") == "needless"
	status.text = ground.get("problem", "Reading the ground...")
	if ground.has("area"):
		var islands := "%d island%s" % [ground.islands, "" if ground.islands == 1 else "s"]
		status.text = "%d m² of ground and %s.\n%s" % [ground.area, islands, SAVED[ground.saved]]
	status.remove_theme_color_override(&"font_color")
	if ground.has("problem") or ground.get("saved") in ["stale", "unreadable"]:
		status.add_theme_color_override(&"font_color", Look.color(&"warning_color"))
