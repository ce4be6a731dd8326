@tool
extends HBoxContainer
# The crowd's part of the 3D toolbar. It shows in a scene that has a manager.

const CrowdMenu := preload("crowd_menu.gd")
const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")
const Placer := preload("placer.gd")
const PreviewBar := preload("preview_bar.gd")

var menu: CrowdMenu
var placer: Placer
var preview: PreviewBar
var _context: Context
# The share of the ground that is read, or -1 when it all is.
var _progress := -1.0


func _init(context: Context = null) -> void:
	_context = context
	menu = CrowdMenu.new(context)
	placer = Placer.new(context)
	preview = PreviewBar.new(context)
	Look.fill(self, [menu, placer, VSeparator.new(), preview])
	hide()


func _process(_delta: float) -> void:
	visible = Edits.is_live(_context.manager)
	if visible:
		var progress: float = _context.levels.ground_of(_context.manager).get("progress", -1.0)
		if progress != _progress:
			_progress = progress
			queue_redraw()
		preview.refresh()


# A line under the buttons. A control that came and went would wrap the toolbar and move the view.
func _draw() -> void:
	if _progress >= 0:
		var line := Rect2(0, size.y - Look.px(2), size.x, Look.px(2))
		draw_rect(line, Color(Look.color(&"accent_color"), 0.3))
		line.size.x *= _progress
		draw_rect(line, Look.color(&"accent_color"))
