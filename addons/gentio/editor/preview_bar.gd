@tool
extends HBoxContainer
# Plays, pauses, steps and resets the crowd inside the editor, and picks a person of it.

# The library has the same numbers.
enum State { STOPPED, PAUSED, PLAYING }

const Desk := preload("desk.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")

var play := Look.button("", "Play", "Play or pause the crowd in the editor", _on_play)
var step := Look.button("", "NextFrame", "Step one tick", _on_step)
var reset := Look.button("", "Reload", "Begin the preview again", _on_reset)
var stop := Look.button("", "Stop", "End the preview", _on_stop)
var pick := Look.button("", "ColorPick", "Click on people to see what they are doing", _on_pick)
var clock := Label.new()
var _desk: Desk


func _init(desk: Desk = null) -> void:
	_desk = desk
	pick.toggle_mode = true
	Look.fill(self, [play, step, reset, stop, pick, clock])


func refresh() -> void:
	var state: State = _desk.studio.preview_of(_desk.manager)
	Look.wear(play, "Pause" if state == State.PLAYING else "Play")
	for button: Button in [reset, stop, pick]:
		button.disabled = state == State.STOPPED
	var minutes := floori(60 * _desk.studio.hour_of(_desk.manager))
	clock.visible = minutes >= 0
	clock.text = "%02d:%02d" % [floori(minutes / 60.0), minutes % 60]
	if pick.disabled:
		pick.button_pressed = false


# Returns whether the event is used up.
func take(camera: Camera3D, event: InputEvent) -> bool:
	var click := event as InputEventMouseButton
	if not (click and pick.button_pressed and Edits.is_live(_desk.manager)):
		return false
	if click.button_index != MOUSE_BUTTON_LEFT or click.alt_pressed:
		return false
	if click.pressed:
		_desk.studio.pick(_desk.manager, camera, click.position)
	return true


func _on_play() -> void:
	var is_playing: bool = _desk.studio.preview_of(_desk.manager) == State.PLAYING
	_desk.studio.set_preview(_desk.manager, State.PAUSED if is_playing else State.PLAYING)


func _on_step() -> void:
	_desk.studio.step_preview(_desk.manager)


func _on_reset() -> void:
	_desk.studio.reset_preview(_desk.manager)


func _on_stop() -> void:
	_desk.studio.set_preview(_desk.manager, State.STOPPED)


func _on_pick() -> void:
	_desk.manager.debug_agent = -1
