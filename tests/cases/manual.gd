extends "res://support/life_case.gd"
## Runs the manual's fragments of script. Its whole scripts, which begin with `extends`, are run by
## the cases that `test_every_script_of_the_manual_is_run` reads.

const Drawn := preload("res://support/drawn.gd")
const Puppet := preload("res://support/puppet.gd")
## What a fragment may take for granted.
const GIVEN := {
	crowd = "CrowdManager", fans = "Array", guards = "Array", bystanders = "Array", speaker = "int"
}

var crowd: CrowdManager


func set_up() -> void:
	super()
	add(Build.plaza())
	crowd = add_crowd({name = "CrowdManager"})


func test_every_script_of_the_manual_is_run() -> void:
	var calls := RegEx.create_from_string(r'(?:cook|run)\(\s*"([^"]+)"')
	var named := ["Ladders, lifts"]  # by city.gd
	for case: String in ["recipes", "manual"]:
		var source := FileAccess.get_file_as_string("res://cases/%s.gd" % case)
		named.append_array(calls.search_all(source).map(func(it): return it.get_string(1)))
	var headings := scripts().keys()
	expect.between(headings.size(), 20, INF, "scripts in the manual")
	for heading: String in headings:
		expect.that(named.any(heading.begins_with), "no test runs the script under " + heading)


func test_roads_get_their_costs() -> void:
	run("Roads")
	expect.equal(crowd.ground_costs.get(&"lawn"), 1.5, "the lawn's")


func test_zones_are_generated() -> void:
	add(Build.region(Rect2(20, -20, 120, 120)))
	await start_of(crowd)
	run("The generator")
	expect.equal(level.find_children("", "LcpZone", true, false).size(), 12, "zones")


func test_the_origin_is_shifted() -> void:
	add(Node3D.new(), {name = "Level"})
	add(Node3D.new(), {name = "Player", position = Vector3(620, 0, 0)})
	run("Shifting the origin")
	expect.equal(level.get_node("Level").position, Vector3(-500, 0, 0), "the level")


func test_fans_cheer() -> void:
	add(Node3D.new(), {name = "Stage", position = Vector3(9, 0, 0)})
	await start_of(crowd)
	var ids := crowd.spawn(&"adult", [Vector3.ZERO])
	run("Clips and faces", {fans = ids, guards = ids})
	crowd.advance(3.0)
	expect.equal(crowd.get_agent_looks(ids[0]).clip, &"cheer", "the clip")
	expect.near(crowd.get_headings(ids)[0], Vector3.RIGHT, 0.2, "the heading")


func test_heads_props_and_bubbles() -> void:
	add(Node3D.new(), {name = "Ambulance"})
	add(Camera3D.new(), {position = Vector3(0, 1, 4)})
	var bubble: Node3D = add(Node3D.new(), {name = "Bubble"})
	await start_of(crowd)
	var ids := crowd.spawn(&"adult", [Vector3.ZERO], {height = 1.8})
	var files := {"res://torch.res": "res://samples/prop.tres"}
	run("Near the camera", {bystanders = ids, guards = ids, speaker = ids[0]}, files)
	crowd.advance(TICK)
	expect.between(bubble.position.y, 1.85, 2.2, "the bubble's height")
	expect.between(Drawn.count(crowd, "*Prop*"), 1, 2, "props")


func test_a_zone_is_set_up() -> void:
	var bar := add_zone(Vector3.ZERO, {}, {name = "Bar"})
	await start_of(crowd)
	run("A zone draws people from its cell")
	crowd.spawn(&"adult", [Vector3.ONE])
	crowd.advance(20.0)
	expect.equal(bar.get_visitors().size(), 1, "visitors")


func test_guards_are_sent_to_a_gate() -> void:
	for place: Array in [["West", -9, 0], ["East", 9, 0], ["Gate", 0, 5], ["Road", 0, 90]]:
		add(Node3D.new(), {name = place[0], position = Vector3(place[1], 0, place[2])})
	await start_of(crowd)
	run("Scripting")._ready()
	crowd.advance(20.0)
	expect.near(middle(everywhere(crowd)), Vector3(0, 0, 5), 2.0, "where they are")
	expect.near(middle(crowd.get_headings([1, 2])), Vector3.BACK, 0.2, "where they face")


func test_someone_stuck_takes_the_side_gate() -> void:
	var gate: Node3D = add(Node3D.new(), {name = "SideGate", position = Vector3(-9, 0, 0)})
	add(Build.region(Rect2(20, -0.3, 9, 0.6)))
	await start_of(crowd)
	crowd.agent_order_failed.connect(run("Orders")._on_agent_order_failed)
	var places := [Vector3(15, 0, 0), Vector3(22, 0, -0.18), Vector3(22, 0, 0.18)]
	var ids := crowd.spawn(&"adult", places, {weight = 70})
	for i: int in [1, 2]:
		crowd.take_over(ids[i], add(Node3D.new(), {position = places[i]}))
	crowd.send([ids[0]], Vector3(28, 0, 0))
	crowd.advance(150.0)
	expect.near(where(crowd, ids[0]), gate.position, 1.0, "where they are")


func test_a_knight_is_baked() -> void:
	var model := Puppet.of_nodes()
	var library: AnimationLibrary = model.get_node("Player").get_animation_library("")
	library.add_animation("Stroll", library.get_animation("Walk"))
	library.add_animation("Salute", library.get_animation("Spin"))
	model.get_node("Body/Trunk").mesh.material.resource_name = "Tabard"
	for part: String in ["Helmet", "Hood", "Cape"]:
		Puppet._add(model.get_node("Body"), model.get_node("Body/Nose").duplicate(), part)
	ResourceSaver.save(scene_of(model), "user://knight.tscn")
	crowd.name = "Crowd"
	crowd.add_child(Build.made(AgentRole.new(), {name = "Guard"}))
	run("Your own characters", {}, {"res://knight.glb": "user://knight.tscn"})
	await start_of(crowd)
	var looks := crowd.get_agent_looks(crowd.spawn(&"Guard", [Vector3.ZERO])[0])
	expect.equal(looks.colors.keys(), ["Tabard"], "what is painted")
	DirAccess.remove_absolute("user://knight.tscn")


## Gives the level the fragment under `heading`, and runs what is in no function. `files` has what
## stands in for each that it names.
func run(heading: String, values := {}, files := {}) -> Node:
	var source: String = scripts()[heading]
	if not ("\n" + source).contains("\nfunc "):
		source = "func _run() -> void:\n" + source.indent("\t")
	for title: String in GIVEN.keys().filter(func(it): return "var %s" % it not in source):
		source = "var %s: %s\n" % [title, GIVEN[title]] + source
	for file: String in files:
		source = source.replace(file, files[file])
	var script := GDScript.new()
	script.source_code = "extends Node3D\n" + source
	expect.equal(script.reload(), OK, "compiling")
	level.set_script(script)
	for title: String in values:
		level.set(title, values[title] if values[title] is int else Array(values[title]))
	level.crowd = crowd
	if level.has_method("_run"):
		level._run()
	return level


## Each by the heading above it.
func scripts() -> Dictionary:
	var folder := ProjectSettings.globalize_path("res://") + "../docs/"
	var blocks := RegEx.create_from_string(r"(?ms)^#+ (.+?)$|^```(\w*)\n(.*?)^```")
	var found := {}
	for page in Array(DirAccess.get_files_at(folder)) + ["../README.md"]:
		var heading := ""
		for block in blocks.search_all(
			FileAccess.get_file_as_string(folder + page).replace("\r", "")
		):
			heading = block.get_string(1) if block.get_string(1) else heading
			if block.get_string(2) == "gdscript":
				expect.that(not found.has(heading), "two scripts have the heading " + heading)
				found[heading] = block.get_string(3)
	return found
