@tool
extends ConfirmationDialog
# Asks for the number, the mix and the seed of the zones to lay out.

signal laid_out(manager: CrowdManager, zones: Array)

const Edits := preload("edits.gd")
const Look := preload("look.gd")

# Square metres of ground for each zone in the number that is proposed.
const AREA_PER_ZONE := 500.0

var count := Look.slider(1, 200, 1)
var random_seed := Look.slider(0, 100, 1)
var weights: Array[EditorSpinSlider] = []
var _status := Look.label("", true)
var _levels: Node
var _manager: CrowdManager
var _proposes_count := true


func _init(levels: Node = null, tables: RefCounted = null) -> void:
	_levels = levels
	title = "Generate Zones"
	ok_button_text = "Generate"
	count.allow_greater = true
	random_seed.allow_greater = true
	random_seed.allow_lesser = true
	random_seed.tooltip_text = "The same seed gives the same layout"
	var numbers := [Look.label("Zones"), count, Look.label("Seed"), random_seed]
	var mix := []
	for preset: String in tables.preset_names():
		weights.append(Look.slider(0, 5, 0.1))
		weights[-1].value = int(weights.size() <= LcpZone.PRESET_BENCH)
		weights[-1].tooltip_text = "How common this kind is, relative to the others"
		mix.append_array([Look.label(preset), weights[-1]])
	var heading := Look.label("Mix")
	heading.theme_type_variation = &"HeaderSmall"
	_status.custom_minimum_size.x = Look.px(320)
	add_child(Look.fill(VBoxContainer.new(), [_grid(numbers), heading, _grid(mix), _status]))
	confirmed.connect(_on_confirmed)


func _process(_delta: float) -> void:
	if not visible:
		return
	if not Edits.is_live(_manager):
		hide()
		return
	var ground: Dictionary = _levels.ground_of(_manager)
	var has_mix := weights.any(func(weight: EditorSpinSlider) -> bool: return weight.value > 0)
	get_ok_button().disabled = not (ground.has("area") and has_mix)
	if ground.has("progress"):
		_status.text = "Reading the ground: %d%%" % (100 * ground.progress)
	elif ground.has("problem"):
		_status.text = ground.problem
	elif not has_mix:
		_status.text = "Give a kind of place a weight above 0."
	else:
		_status.text = "They keep clear of the zones that are there."
		if _proposes_count:
			count.value = clampi(roundi(ground.area / AREA_PER_ZONE), weights.size(), 48)
			_proposes_count = false


func open(manager: CrowdManager) -> void:
	if not is_instance_valid(_manager) or manager != _manager:
		random_seed.value = manager.random_seed
		_proposes_count = true
	_manager = manager
	popup_centered()


func _grid(cells: Array) -> GridContainer:
	var grid := GridContainer.new()
	grid.columns = 2
	return Look.fill(grid, cells)


func _on_confirmed() -> void:
	var mix := {}
	for preset in weights.size():
		mix[preset] = weights[preset].value
	var zones: Variant = _levels.lay_out(_manager, int(count.value), mix, int(random_seed.value))
	if zones is String:
		Look.warn(zones)
		return
	if zones.size() < count.value:
		Look.warn("There is room for only %d of %d zones." % [zones.size(), count.value])
	if not zones.is_empty():
		laid_out.emit(_manager, zones)
