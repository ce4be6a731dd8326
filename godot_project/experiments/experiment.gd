class_name Experiment
extends Node3D
## Plays an experiment on screen. With no display it hands over to a [Series].

## Seconds. After a slower frame the crowd falls behind, and the clock with it.
const LONGEST_STEP: float = 0.25

@export var title: String
@export var summary: String

var _trial: Trial

@onready var crowd: CrowdManager = $CrowdManager
@onready var _scoreboard: Scoreboard = $Overlay/Scoreboard


func _ready() -> void:
	if Headless.is_active():
		add_child(Series.new(self))
		return
	_scoreboard.introduce(title, summary)
	_scoreboard.next_seed_asked.connect(_play_next_seed)
	_play_next_seed()


func _process(delta: float) -> void:
	if _trial != null:
		_trial.advance(minf(delta, LONGEST_STEP))
		_scoreboard.display(_trial, crowd.random_seed)


## Clears the yard and lines everyone up. It takes some frames: await it.
func begin_trial(random_seed: int) -> Trial:
	crowd.random_seed = random_seed
	crowd.restart()
	await crowd.started
	# Leave the signal's handler, where the manager limits how far it may be advanced.
	await get_tree().process_frame
	return Trial.new(crowd, $Parties)


func _play_next_seed() -> void:
	_trial = null
	_scoreboard.allow_next_seed(false)
	_trial = await begin_trial(crowd.random_seed + 1)
	_scoreboard.allow_next_seed(true)
