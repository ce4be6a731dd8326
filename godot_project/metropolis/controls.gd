extends PanelContainer
## Sets the large city's population, level of detail and view, and shows what they cost.

const HEADLESS_SECONDS: float = 30.0

@export var crowd: CrowdManager

@onready var _figures: Label = %Figures
@onready var _people: HSlider = %People
@onready var _lod: CheckButton = %Lod
@onready var _view: OptionButton = %View
@onready var _timer: Timer = %Refresh


func _ready() -> void:
	_people.value = crowd.population
	_lod.button_pressed = crowd.lod_enabled
	_lod.toggled.connect(func(is_on: bool) -> void: crowd.lod_enabled = is_on)
	_view.item_selected.connect(func(index: int) -> void: crowd.debug_view = index)
	_timer.timeout.connect(_refresh)
	crowd.start_failed.connect(_figures.set_text)
	if Headless.is_active():
		crowd.playing = false
		crowd.start_failed.connect(Headless.fail)
		crowd.started.connect(_report, CONNECT_DEFERRED)


## The slider is read here and not at each move, as adding thousands of people takes a moment.
func _refresh() -> void:
	if not crowd.is_started():
		return
	if crowd.population != int(_people.value):
		crowd.population = int(_people.value)
	var stats: Dictionary = crowd.get_lod_stats()
	var grades: PackedInt64Array = stats.grades
	_figures.text = (
		"%d people · %.2f ms a tick\n%d at full detail · %d in clusters"
		% [crowd.get_agent_count(), crowd.get_tick_cost_ms(), grades[0], stats.clustered]
	)


func _report() -> void:
	crowd.advance(HEADLESS_SECONDS)
	_refresh()
	print(_figures.text)
	get_tree().quit()
