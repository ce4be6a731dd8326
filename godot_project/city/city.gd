extends Node3D
## With no display, runs the city for two minutes, prints each place's visitors and quits.
##
## The crowd itself needs no script.

const SECONDS: float = 120.0
const PLACE_COLUMN: String = "%-12s"
const TOTAL_WIDTH: int = 6

@onready var _crowd: CrowdManager = $Life/CrowdManager


func _ready() -> void:
	if Headless.is_active():
		_crowd.playing = false
		_crowd.start_failed.connect(Headless.fail)
		_crowd.started.connect(_report, CONNECT_DEFERRED)


func _report() -> void:
	var began: int = Time.get_ticks_usec()
	_crowd.advance(SECONDS)
	var cost: float = (Time.get_ticks_usec() - began) / 1000.0 / (SECONDS * _crowd.tick_rate)
	print("%d people after %d s, at %.2f ms a tick" % [_crowd.get_agent_count(), SECONDS, cost])
	var census: Census = Census.new(_crowd, $Life/Places)
	_print_row("Place", Array(census.roles), "All", census.roles)
	for place: String in census.visitors:
		_print_row(place, Array(census.visitors[place]), str(census.total(place)), census.roles)
	get_tree().quit()


## Each cell is as wide as its role's name.
func _print_row(place: String, cells: Array, total: String, roles: PackedStringArray) -> void:
	var line: String = PLACE_COLUMN % place
	for i: int in cells.size():
		line += str(cells[i]).lpad(roles[i].length() + 1)
	print(line + total.lpad(TOTAL_WIDTH))
