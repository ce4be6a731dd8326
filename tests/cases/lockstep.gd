extends "res://support/network_case.gd"
## Peers that each simulate the whole crowd.

const PEER := {lod_uses_cameras = false, population = 1600, max_corpses = 3, frame_budget_ms = 0.01}


## Gives orders that depend on when it is asked.
class Herder:
	extends CrowdBehavior

	func _decide(crowd: CrowdManager, ids: PackedInt64Array) -> void:
		crowd.send(ids.slice(0, 1), Vector3(crowd.get_tick() % 30, 0, 5))


func test_peers_agree_whatever_their_cameras_frames_and_threads() -> void:
	var hashes := []
	for way: String in ["tick by tick", "in one call", "playing", "playing fast"]:
		var eye := Vector3(hashes.size() * 20 - 30, 3, 30)
		var crowd := await started_peer({thread_count = 1 + hashes.size()}, eye)
		var found := []
		var note := func(_id: int, _clip: StringName) -> void:
			found.append([crowd.get_tick(), crowd.get_state_hash()])
			# What a handler causes is handled in its turn.
			crowd.despawn([found.size()])
			crowd.kill([100 + found.size()])
			crowd.play_once([1000], &"hit")
			crowd.get_node("../Player").position.x += 1.5
		crowd.clip_finished.connect(note)
		crowd.agent_removed.connect(func(_id): crowd.spawn(&"adult", [Vector3.ONE]))
		crowd.play_once([1000], &"hit")
		crowd.playing = way.begins_with("playing")
		Engine.time_scale = 5.0 if way == "playing fast" else 1.0
		while found.size() < 8:
			if not crowd.playing:
				crowd.advance(TICK if way == "tick by tick" else 9.0)
			crowd.get_node("../Camera").rotate_y(0.3)
			await process_frame
		hashes.append(found.slice(0, 8))
		expect.equal(hashes[-1], hashes[0], "the ticks and hashes of a peer that runs " + way)
		clear()


func test_with_cameras_the_same_peers_part() -> void:
	var hashes := []
	for eye: Vector3 in [Vector3(-30, 3, 30), Vector3(30, 3, -30)]:
		var crowd := await started_world({population = 800}, eye)
		crowd.advance(3.0)
		hashes.append(crowd.get_state_hash())
	expect.that(hashes[0] != hashes[1], "the hashes differ")


func test_people_are_still_drawn_for_the_cameras() -> void:
	var crowd := await started_world({lod_uses_cameras = false, population = 200})
	crowd.advance(TICK)
	var ahead := Drawn.count(crowd)
	crowd.get_node("../Camera").position.z = -60
	crowd.advance(TICK)
	expect.that(
		ahead > 30 and Drawn.count(crowd) < ahead / 4.0, "%d, then %d" % [ahead, Drawn.count(crowd)]
	)


func test_a_late_joiner_goes_on_from_a_save_while_a_player_pushes_through() -> void:
	var host := await started_peer({population = 900})
	var joiner := await started_peer({population = 1200}, Vector3(30, 3, -20))
	for tick in 240:
		if tick == 60:
			expect.equal(joiner.load_state(host.save_state()), OK, "loading")
		for crowd: CrowdManager in [host, joiner].slice(0, 1 + int(tick >= 60)):
			crowd.get_node("../Player").position.x = tick * 0.05 - 3
			if tick == 100:
				crowd.spawn(&"child", [Vector3.ZERO])
			crowd.advance(TICK)
	expect.equal(
		[joiner.get_tick(), joiner.get_state_hash()], [240, host.get_state_hash()], "in step"
	)


func test_the_first_tick_and_person_that_differ_are_named() -> void:
	var own := await started_peer({population = 50, debug_history_ticks = 60})
	var other := await started_peer({population = 50, debug_history_ticks = 60})
	[own, other].map(func(it): it.advance(1.0))
	expect.equal(own.find_difference(other.get_state_history()), {}, "while they agree")
	other.kill([7])
	[own, other].map(func(it): it.advance(1.0))
	var found := own.find_difference(other.get_state_history())
	expect.equal([found.tick, found.id, found.other_state], [31, 7, &"dead"], "the difference")
	own.find_difference([1, 2, 3])
	expect.error(["find_difference", "get_state_history"])


func started_peer(properties: Dictionary, eye := Vector3(0, 3, 18)) -> CrowdManager:
	var crowd := add_world(properties.merged(PEER), eye)
	crowd.add_child(Herder.new())
	await start_of(crowd)
	return crowd
