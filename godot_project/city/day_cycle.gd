extends Node
## Turns the light to dusk and moonlight by the crowd's clock.

const DUSK: Color = Color(1.0, 0.68, 0.45)
const MOON: Color = Color(0.55, 0.65, 1.0)
const NIGHT_AIR: Color = Color(0.1, 0.13, 0.25)
const NIGHT_AMBIENT: Color = Color(0.42, 0.47, 0.72)

@export var crowd: CrowdManager
@export var sky: WorldEnvironment
@export var sun: DirectionalLight3D

var _day: Environment
var _sunlight: Color
var _energy: float
var _shown: float = -1.0


func _ready() -> void:
	_day = sky.environment
	_sunlight = sun.light_color
	_energy = sun.light_energy
	sky.environment = _day.duplicate()


func _process(_delta: float) -> void:
	var from_noon: float = absf(crowd.time_of_day - 13.0)
	var night: float = snappedf(smoothstep(5.0, 8.0, minf(from_noon, 24.0 - from_noon)), 0.01)
	if night == _shown:
		return
	_shown = night
	var dusk: float = 1.0 - absf(2.0 * night - 1.0)
	sun.light_color = _sunlight.lerp(MOON, night).lerp(DUSK, dusk)
	sun.light_energy = _energy * lerpf(1.0, 0.25, night)
	sky.environment.ambient_light_color = _day.ambient_light_color.lerp(NIGHT_AMBIENT, night)
	sky.environment.fog_light_color = _day.fog_light_color.lerp(NIGHT_AIR, night)
	sky.environment.background_energy_multiplier = lerpf(1.0, 0.08, night)
