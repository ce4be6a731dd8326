extends PanelContainer
## Shows the crowd's count, the tick's cost and each place's visitors.

@export var crowd: CrowdManager
## The parent of the zones.
@export var places: Node

@onready var _figures: Label = %Figures
@onready var _table: VisitorTable = %Table
@onready var _timer: Timer = %Refresh


func _ready() -> void:
	_timer.timeout.connect(_refresh)
	crowd.start_failed.connect(_figures.set_text)


func _refresh() -> void:
	if not crowd.is_started():
		return
	_figures.text = "%d people · %.2f ms a tick" % [crowd.get_agent_count(), crowd.get_tick_cost_ms()]
	var census: Census = Census.new(crowd, places)
	var colors: PackedColorArray = []
	for role: String in census.roles:
		colors.append(crowd.get_role_color(role))
	_table.display(census, colors)
