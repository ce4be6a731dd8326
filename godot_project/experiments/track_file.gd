class_name TrackFile
extends RefCounted
## Writes where people are as CSV, in seconds and metres.

var _file: FileAccess


func _init(file: FileAccess) -> void:
	_file = file
	_file.store_line("seed,time,person,x,z")


## Adds a row for each person, who is numbered from 0 within the trial.
func record(crowd: CrowdManager, trial: Trial) -> void:
	var moment: String = "%d,%.1f," % [crowd.random_seed, trial.seconds]
	var positions: PackedVector3Array = crowd.get_positions(trial.ids)
	for i: int in positions.size():
		_file.store_line(moment + "%d,%.3f,%.3f" % [i, positions[i].x, positions[i].z])
