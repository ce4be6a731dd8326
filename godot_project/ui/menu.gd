extends Control
## A list of the demo's scenes, and the switch between humanoids and cubes.

const SCENES: Dictionary[String, String] = {
	"City": "res://city.tscn",
	"Walk": "res://walk/walk.tscn",
	"Together": "res://together/together.tscn",
	"Market": "res://market/market.tscn",
	"Stadium": "res://stadium/stadium.tscn",
	"Large city": "res://metropolis/metropolis.tscn",
	"Horde": "res://games/horde.tscn",
	"Battle": "res://games/battle.tscn",
	"Thief": "res://games/thief.tscn",
	"Formations": "res://groups/formations.tscn",
	"Merging": "res://groups/merging.tscn",
	"Evacuation": "res://evacuation/evacuation.tscn",
	"Bottleneck": "res://experiments/bottleneck.tscn",
	"Obstacles": "res://experiments/obstacles.tscn",
	"Swapping sides": "res://experiments/swap.tscn",
	"Benchmark": "res://benchmark/benchmark.tscn",
}

## It lasts from one scene to the next.
static var _shows_cubes: bool = false

## The keys of a scene that has no flying camera.
@export var keys: String


func _ready() -> void:
	if not keys.is_empty():
		($Help/Keys as Label).text = keys
	var cubes: Button = %Cubes
	cubes.button_pressed = _shows_cubes
	cubes.toggled.connect(_show_cubes)
	_show_cubes(_shows_cubes)
	var scenes: OptionButton = %Scenes
	for title: String in SCENES:
		scenes.add_item(title)
	scenes.select(SCENES.values().find(owner.scene_file_path if owner != null else ""))
	scenes.item_selected.connect(_open, CONNECT_DEFERRED)


func _open(index: int) -> void:
	get_tree().change_scene_to_file(SCENES.values()[index])


func _show_cubes(is_on: bool) -> void:
	_shows_cubes = is_on
	for crowd: CrowdManager in get_tree().root.find_children("", "CrowdManager", true, false):
		crowd.appearance = (
			CrowdManager.APPEARANCE_CUBES if is_on else CrowdManager.APPEARANCE_HUMANOIDS
		)
