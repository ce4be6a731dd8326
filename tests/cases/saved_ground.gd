extends "res://support/case.gd"
## A bake that the editor has saved with a scene. There is a sample of each format.

const SAMPLE := "res://samples/baked_yard_2.tscn"
## A start waits for two frames before it reads the level, and a bake takes at least one more.
const AT_ONCE := 2
const WEST := Vector3(-6, 0, 0)
const EAST := Vector3(6, 0, 0)

var crowd: CrowdManager


func set_up() -> void:
	super()
	crowd = add(load(SAMPLE).instantiate()).get_node("Crowd")


func test_a_saved_bake_starts_at_once_on_the_ground_of_a_new_one() -> void:
	await frames(AT_ONCE)
	expect.that(crowd.is_started(), "it has started")
	var track := walk(crowd, WEST, EAST)
	expect.between(widest(track), 4.1, 5.5, "the detour round the wall")
	crowd._baked_ground = PackedByteArray()
	crowd.restart()
	await frames(AT_ONCE)
	expect.that(not crowd.is_started(), "with no saved bake it has not")
	await start_of(crowd)
	expect.equal(walk(crowd, WEST, EAST), track, "the track on a new bake")


func test_a_bake_of_the_first_format_opens_and_is_baked_anew() -> void:
	crowd.get_parent().free()
	crowd = add(load("res://samples/baked_yard_1.tscn").instantiate()).get_node("Crowd")
	expect.equal(await start_of(crowd), "", "the reason why it did not start")
	expect.between(widest(walk(crowd, WEST, EAST)), 4.1, 5.5, "the detour round the wall")


func test_what_has_changed_since_is_baked_again() -> void:
	crowd.get_node("../Wall").position.z = 12
	await start_of(crowd)
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 1, "the detour")


func test_damaged_and_later_data_are_refused_and_the_crowd_still_starts() -> void:
	var sound := crowd._baked_ground
	var flipped := sound.duplicate()
	flipped[sound.size() - 30] ^= 1
	var later := sound.duplicate()
	later["GENTIO-GROUND".length()] = 3
	for trial: Array in [
		[flipped, "damaged"], [sound.slice(0, 40), "damaged"], [later, "a later Gentío"]
	]:
		crowd._baked_ground = trial[0]
		crowd.restart()
		expect.equal(await start_of(crowd), "", "the reason why it did not start")
		expect.warning(["Crowd", trial[1], "Bake Ground"])
