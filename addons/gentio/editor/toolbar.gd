@tool
extends HBoxContainer
# The crowd's part of the 3D toolbar. It shows in a scene that has a manager.

const CrowdMenu := preload("crowd_menu.gd")
const Desk := preload("desk.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")
const Placer := preload("placer.gd")
const PreviewBar := preload("preview_bar.gd")

var menu: CrowdMenu
var placer: Placer
var preview: PreviewBar
var _desk: Desk
var _progress := ProgressBar.new()


func _init(desk: Desk = null) -> void:
	_desk = desk
	menu = CrowdMenu.new(desk)
	placer = Placer.new(desk)
	preview = PreviewBar.new(desk)
	_progress.custom_minimum_size.x = Look.px(64)
	_progress.size_flags_vertical = SIZE_SHRINK_CENTER
	_progress.tooltip_text = "Reading the ground"
	Look.fill(self, [menu, placer, VSeparator.new(), preview, _progress])
	hide()


func _process(_delta: float) -> void:
	visible = Edits.is_live(_desk.manager)
	if visible:
		var ground: Dictionary = _desk.studio.ground_of(_desk.manager)
		_progress.visible = ground.has("progress")
		_progress.value = 100.0 * ground.get("progress", 0.0)
		preview.refresh()
