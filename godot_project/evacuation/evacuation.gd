extends Node3D
## Fills a hall on two levels, raises an alarm by the stage, and times the way out. Then it begins
## again.

const BANDS: Array[StringName] = [&"young", &"adult", &"young", &"adult", &"child", &"elderly"]
const AUDIENCE: Dictionary[String, int] = {"Stalls": 300, "Gallery": 120}
## Word does not pass a floor, so the gallery has a bell, which rings some seconds later.
const ALARMS: PackedVector3Array = [Vector3(6.0, 0.0, 10.0), Vector3(0.0, 4.0, -13.0)]
const BELL: float = 4.0
## Seconds of the concert before the alarm, and of the empty hall after.
const CONCERT: float = 12.0
const PAUSE: float = 5.0

var _seconds: float = 0.0
var _last_out: float = 0.0
var _alarms: int = 0

@onready var _crowd: CrowdManager = $CrowdManager
@onready var _caption: Caption = $Overlay/Caption


func _ready() -> void:
	_crowd.started.connect(_fill)


func _process(delta: float) -> void:
	if not _crowd.is_started():
		return
	_seconds += delta
	var inside: int = _crowd.get_agent_count()
	if _alarms < ALARMS.size() and _seconds > CONCERT + _alarms * BELL:
		_crowd.raise_alarm(ALARMS[_alarms], 6.0)
		_alarms += 1
	if inside > 0:
		_last_out = _seconds
	elif _seconds > _last_out + PAUSE:
		_crowd.restart()
	var clock: String = "the alarm goes in %d s" % ceili(CONCERT - _seconds)
	if _alarms > 0:
		clock = "%d s since the alarm" % (_last_out - CONCERT)
	_caption.say("Evacuation", "%d inside · %s" % [inside, clock])


func _fill() -> void:
	_seconds = 0.0
	_alarms = 0
	for place: String in AUDIENCE:
		var zone: LcpZone = $Places.get_node(place)
		for i: int in AUDIENCE[place]:
			# These two steps spread points evenly over a rectangle.
			var share: Vector3 = Vector3(
				fmod(i * 0.7549, 1.0) - 0.5, 0, fmod(i * 0.5698, 1.0) - 0.5
			)
			var point: Vector3 = zone.global_position + share * zone.size * 0.9
			_crowd.visit(_crowd.spawn(BANDS[i % BANDS.size()], [point]), zone)
