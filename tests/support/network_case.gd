extends "res://support/life_case.gd"
## The base of the cases in which several worlds of one process stand for peers.

const Drawn := preload("res://support/drawn.gd")


## A world of its own. Its level is at "Level", and has "Crowd", "Bar", "Player" and "Camera".
func add_world(properties := {}, eye := Vector3(0, 3, 18)) -> CrowdManager:
	var world: SubViewport = add(
		SubViewport.new(), {own_world_3d = true, size = Vector2i(1280, 720)}
	)
	return add_town(world, properties, eye)


func add_town(world: Node, properties := {}, eye := Vector3(0, 3, 18)) -> CrowdManager:
	var town := Build.made(Node3D.new(), {name = "Level"})
	var crowd := Build.made(CrowdManager.new(), properties.merged(USUAL_CROWD))
	var player := Build.made(Node3D.new(), {name = "Player"})
	player.add_to_group(&"gentio_player")
	for node: Node in [
		Build.plaza(40),
		Build.made(LcpZone.new(), {name = "Bar", interests = {young = 1.0, adult = 1.0}}),
		Build.made(Camera3D.new(), {name = "Camera", position = eye}),
		player,
		crowd,
	]:
		town.add_child(node)
	town.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	world.add_child(town)
	return crowd


func started_world(properties := {}, eye := Vector3(0, 3, 18)) -> CrowdManager:
	var crowd := add_world(properties, eye)
	expect.equal(await start_of(crowd), "", "the reason why the crowd did not start")
	return crowd


## The share of those within `radius` of the origin whom `client` shows within half a metre.
func share_shown(server: CrowdManager, client: CrowdManager, radius := 20.0) -> float:
	var near := server.get_agents_in_radius(Vector3.ZERO, radius)
	var is_shown := func(id: int) -> bool:
		return where(client, id).distance_to(where(server, id)) < 0.5
	return Array(near).filter(is_shown).size() / maxf(near.size(), 1)
