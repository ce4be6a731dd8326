@tool
extends VBoxContainer
# A panel under a heading that folds it, as the inspector's own groups do.

const Look := preload("look.gd")

var _heading := Button.new()
var _panel: Control


func _init(title := "", panel: Control = null) -> void:
	_panel = panel
	_heading.text = title
	_heading.flat = true
	_heading.alignment = HORIZONTAL_ALIGNMENT_LEFT
	_heading.focus_mode = FOCUS_NONE
	_heading.add_theme_stylebox_override(&"normal", StyleBoxEmpty.new())
	_heading.custom_minimum_size.y = Look.px(26)
	_heading.pressed.connect(func() -> void: _open(not _panel.visible))
	Look.fill(self, [_heading, panel])


func _ready() -> void:
	_heading.add_theme_font_override(&"font", get_theme_font(&"bold", &"EditorFonts"))
	_open(EditorInterface.get_editor_settings().get_project_metadata("gentio", _heading.text, true))


func _open(is_open: bool) -> void:
	if _panel.visible != is_open:
		EditorInterface.get_editor_settings().set_project_metadata("gentio", _heading.text, is_open)
	_panel.visible = is_open
	Look.wear(_heading, "GuiTreeArrowDown" if is_open else "GuiTreeArrowRight")
