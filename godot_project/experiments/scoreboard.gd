class_name Scoreboard
extends PanelContainer
## Shows an experiment's clock and arrivals.

signal next_seed_asked

@onready var _title: Label = %Title
@onready var _summary: Label = %Summary
@onready var _clock: Label = %Clock
@onready var _arrivals: Label = %Arrivals
@onready var _again: Button = %Again


func _ready() -> void:
	_again.pressed.connect(next_seed_asked.emit)


func introduce(title: String, summary: String) -> void:
	_title.text = title
	_summary.text = summary


func allow_next_seed(is_allowed: bool) -> void:
	_again.visible = is_allowed


## The clock stops at the last arrival.
func display(trial: Trial, random_seed: int) -> void:
	var has_stopped: bool = trial.is_over() and not trial.arrivals.is_empty()
	_clock.text = "%.1f s" % (trial.arrivals[-1] if has_stopped else trial.seconds)
	var figures: Array = [
		random_seed, trial.arrivals.size(), trial.ids.size(), trial.describe_times()
	]
	_arrivals.text = "Seed %d: %d of %d arrived\n%s" % figures
