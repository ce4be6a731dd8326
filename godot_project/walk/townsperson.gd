class_name Townsperson
extends Node3D
## What is added to the person nearest to the player: a prompt, and something to say.

const LINES: Dictionary[StringName, String] = {
	&"wandering": "Just stretching my legs.",
	&"approaching": "Can't stop long, I'm on my way somewhere.",
	&"accompanying": "I go wherever they go.",
	&"waiting": "I've been waiting here for ages.",
	&"visiting": "It's nice here, isn't it?",
	&"fleeing": "Run!",
}
const CHAT: float = 4.0

var _crowd: CrowdManager
var _id: int

@onready var _words: Label3D = $Words


## Stops to answer someone at [param listener].
func talk_to(listener: Vector3) -> void:
	var person: Dictionary = _crowd.get_agent(_id)
	var id: int = _id
	_words.text = "Woof!" if person.role == &"Dog" else LINES.get(person.state, "Hello.")
	_crowd.hold([id])
	_crowd.face([id], listener)
	_crowd.play_clip([id], &"talk", CHAT)
	get_tree().create_timer(CHAT).timeout.connect(_crowd.release.bind([id]))


func _on_promoted(crowd: CrowdManager, id: int) -> void:
	_crowd = crowd
	_id = id
	_words.text = "E: talk"
	_words.position.y = crowd.get_agent_looks(id).size.y + 0.15
