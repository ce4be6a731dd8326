@tool
extends HBoxContainer
# The crowd's part of the 3D toolbar. It shows in a scene that has a manager.

const AreaTool := preload("pointing/area_tool.gd")
const CostNames := preload("cost_names.gd")
const CostTool := preload("pointing/cost_tool.gd")
const CrowdMenu := preload("crowd_menu.gd")
const Context := preload("context.gd")
const Edits := preload("edits.gd")
const LinkTool := preload("pointing/link_tool.gd")
const Look := preload("look.gd")
const PostTool := preload("pointing/post_tool.gd")
const PreviewBar := preload("preview_bar.gd")
const SeatsTool := preload("pointing/seats_tool.gd")
const SourceTool := preload("pointing/source_tool.gd")
const ToolMenu := preload("pointing/tool_menu.gd")
const ZoneTool := preload("pointing/zone_tool.gd")

var menu: CrowdMenu
var placer: ToolMenu
var director: ToolMenu
var cost_names: CostNames
var preview: PreviewBar
var _context: Context
# The share of the ground that is read, or -1 when it all is.
var _progress := -1.0


func _init(context: Context = null) -> void:
	_context = context
	menu = CrowdMenu.new(context)
	_make_placer()
	_make_director()
	preview = PreviewBar.new(context)
	Look.fill(self, [menu, placer, director, VSeparator.new(), preview, cost_names])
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


func _make_placer() -> void:
	var tip := "Choose a kind of place, then click on the level"
	placer = ToolMenu.new(_context, "Add Zone", "lcp_zone.svg", tip)
	var tools: Array[ZoneTool] = []
	for title: String in _context.tables.preset_names():
		tools.append(ZoneTool.new(title, tools.size()))
	placer.offer([tools.slice(0, LcpZone.PRESET_BENCH), tools.slice(LcpZone.PRESET_BENCH)])


func _make_director() -> void:
	var tip := "Say where people walk, stand and sit, and in what order"
	director = ToolMenu.new(_context, "Direct", "crowd_area.svg", tip)
	cost_names = CostNames.new(_context)
	var cost := CostTool.new(cost_names)
	var areas: Array[AreaTool] = [
		AreaTool.new("Crossing"),
		AreaTool.new("Dear Area", {travel_cost = CostNames.COST}),
		AreaTool.new("Blocked Area", {blocked = true}),
		AreaTool.new("Busy Area", {density = 3.0}),
		AreaTool.new("Empty Area", {density = 0.0}),
		AreaTool.new("One Way", {one_way = true}),
	]
	var seats: Array[SeatsTool] = [
		SeatsTool.new("Seats", {rows = 4, columns = 8}),
		SeatsTool.new("Raked Stand", {rows = 6, columns = 20, rise = 0.35}),
	]
	var posts: Array[PostTool] = [PostTool.new(false), PostTool.new(true)]
	director.offer([[cost], areas, posts, seats, [SourceTool.new(), LinkTool.new()]])
	_context.cost_wanted.connect(director.arm.bind(cost))
	placer.about_to_popup.connect(director.arm.bind(null))
	director.about_to_popup.connect(placer.arm.bind(null))
