@tool
extends VBoxContainer
# The interests of every role in every zone, and a slider for the cell that is chosen.

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const InterestGrid := preload("interest_grid.gd")
const InterestSlider := preload("interest_slider.gd")
const Interests := preload("interests.gd")
const Look := preload("look.gd")

var grid := InterestGrid.new()
var slider := InterestSlider.new()
var _note := Look.label("", true)
var _context: Context
var _manager: CrowdManager


func _init(context: Context = null, manager: CrowdManager = null) -> void:
	_context = context
	_manager = manager
	grid.read_row = context.tables.interests_of.bind(manager)
	grid.chosen.connect(_refresh)
	slider.chosen.connect(_on_chosen)
	_note.add_theme_font_size_override(&"font_size", Look.small_font_size())
	var scroll := ScrollContainer.new()
	scroll.vertical_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	Look.fill(self, [Look.fill(scroll, [grid]), slider, _note])
	context.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	if not Edits.is_live(_manager):
		return
	grid.show_table(_context.tables.zones_of(_manager), _context.tables.roles_of(_manager))
	slider.visible = grid.zone != null
	_note.text = "Click a cell to change it, or a name to go to its zone."
	if grid.zones.is_empty():
		_note.text = "There is no zone yet. Generate some, or use Add Zone in the 3D toolbar."
	if grid.zone:
		var role: Dictionary = grid.roles[grid.column]
		var own: Variant = Interests.own(grid.zone.interests, role.name)
		slider.slider.read_only = not Edits.is_editable(grid.zone)
		slider.show_interest(role.name, role.color, own, grid.read_row.call(grid.zone)[grid.column])
		_note.text = "Their interest in %s." % grid.zone.name
		if slider.slider.read_only:
			_note.text += " To change it, turn on Editable Children for %s." % grid.zone.owner.name


func _on_chosen(word: String, value: Variant) -> void:
	var action := "Set Interest of %s in %s" % [word, grid.zone.name]
	var interests := Interests.with(grid.zone.interests, word, value)
	Edits.change(action, grid.zone, {interests = interests}, value != null)
