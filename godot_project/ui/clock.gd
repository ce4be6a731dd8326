extends PanelContainer
## Shows the crowd's clock, and lets the user drag it.

@export var crowd: CrowdManager

@onready var _time: Label = %Time
@onready var _hour: HSlider = %Hour


func _ready() -> void:
	_hour.value_changed.connect(crowd.set_time_of_day)


func _process(_delta: float) -> void:
	var hour: float = crowd.time_of_day
	_time.text = "%02d:%02d" % [hour, fmod(hour, 1.0) * 60.0]
	_hour.set_value_no_signal(hour)
