class_name Series
extends Node
## Runs an experiment over five seeds, prints the first and last arrival of each, and quits.
##
## The user argument [code]--tracks=FILE[/code] also writes everyone's track as CSV.

const SEEDS: PackedInt32Array = [1, 2, 3, 4, 5]
## Seconds between two looks at the crowd.
const STEP: float = 0.1
## Seconds after which those who have not arrived count as stuck.
const TIME_LIMIT: float = 300.0
const TRACKS_OPTION: String = "--tracks="

var _experiment: Experiment
var _tracks: TrackFile


func _init(experiment: Experiment) -> void:
	_experiment = experiment


func _ready() -> void:
	var problem: String = _read_arguments()
	if not problem.is_empty():
		Headless.fail(problem)
		return
	_experiment.crowd.start_failed.connect(Headless.fail)
	print("%s: %s" % [_experiment.title, _experiment.summary])
	var stuck: int = 0
	for random_seed: int in SEEDS:
		var trial: Trial = await _experiment.begin_trial(random_seed)
		_run(trial)
		var figures: Array = [random_seed, trial.arrivals.size(), trial.ids.size()]
		print("seed %d: %d of %d arrived, " % figures, trial.describe_times())
		stuck += trial.ids.size() - trial.arrivals.size()
	if stuck > 0:
		Headless.fail("%d people had not arrived after %d s." % [stuck, TIME_LIMIT])
	else:
		get_tree().quit()


## Returns what is wrong with them, or an empty string.
func _read_arguments() -> String:
	for argument: String in OS.get_cmdline_user_args():
		if not argument.begins_with(TRACKS_OPTION):
			return "%s is no option. The only one is %sFILE." % [argument, TRACKS_OPTION]
		var path: String = argument.trim_prefix(TRACKS_OPTION)
		# Godot has moved into the project's folder by now.
		if path.is_relative_path():
			path = OS.get_environment("PWD").path_join(path)
		var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
		if file == null:
			return "Cannot write %s: %s." % [path, error_string(FileAccess.get_open_error())]
		_tracks = TrackFile.new(file)
	return ""


func _run(trial: Trial) -> void:
	while true:
		if _tracks != null:
			_tracks.record(_experiment.crowd, trial)
		if trial.is_over() or trial.seconds >= TIME_LIMIT:
			return
		trial.advance(STEP)
