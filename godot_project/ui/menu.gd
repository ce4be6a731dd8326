extends Control
## A button for each of the demo's scenes.

const SCENES: Dictionary[String, String] = {
	"City": "res://city.tscn",
	"Large city": "res://metropolis/metropolis.tscn",
	"Bottleneck": "res://experiments/bottleneck.tscn",
	"Obstacles": "res://experiments/obstacles.tscn",
	"Swapping sides": "res://experiments/swap.tscn",
}


func _ready() -> void:
	var group: ButtonGroup = ButtonGroup.new()
	for title: String in SCENES:
		var button: Button = Button.new()
		button.text = title
		button.focus_mode = Control.FOCUS_NONE
		button.toggle_mode = true
		button.button_group = group
		button.button_pressed = owner != null and owner.scene_file_path == SCENES[title]
		button.pressed.connect(
			get_tree().change_scene_to_file.bind(SCENES[title]), CONNECT_DEFERRED
		)
		%Scenes.add_child(button)
