class_name Caption
extends PanelContainer
## A scene's title, and a line about it.

@export var title: String
@export var text: String


func _ready() -> void:
	say(title, text)


func say(heading: String, words: String) -> void:
	(%Title as Label).text = heading
	(%Text as Label).text = words
	reset_size()
