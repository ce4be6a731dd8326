extends "res://support/godot_case.gd"
## Regions, links, maps and navigation tiles, each beside Godot's own path.


func test_regions_join_by_the_maps_margin_and_their_own_switch() -> void:
	var yards := two_yards(0.22)
	await both_cross(true, "over a gap of 0.22 m")
	yards[0].use_edge_connections = false
	await both_cross(false, "with one region's connections off")
	yards[0].use_edge_connections = true
	set_map("use_edge_connections", false)
	await both_cross(false, "with the map's off")
	yards[1].position.x = -0.22
	await both_cross(true, "where they touch")
	set_map("use_edge_connections", true)
	yards[1].position.x = 0.38
	await both_cross(false, "over 0.6 m")
	set_map("edge_connection_margin", 1.0)
	await both_cross(true, "over 0.6 m, with a margin of 1 m")


func test_a_change_of_the_maps_margin_counts_in_play() -> void:
	two_yards(0.6)
	var crowd := await started_crowd()
	expect.equal(walk(crowd, WEST, EAST), [], "the track at first")
	set_map("edge_connection_margin", 1.0)
	await synced()
	crowd.advance(1.0)
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 1, "the detour then")


func test_a_regions_costs_layers_and_switch_choose_between_two_bridges() -> void:
	two_banks()
	add(Build.region(Rect2(-2, 3, 4, 2)))
	var near := add(Build.region(Rect2(-2, -1, 4, 2)))
	await both_stray(0, 1, "over the near one")
	for change: Dictionary in [
		{enter_cost = 50.0}, {travel_cost = 30.0}, {navigation_layers = 2}, {enabled = false}
	]:
		var usual: Variant = near.get(change.keys()[0])
		Build.made(near, change)
		await both_stray(2.9, 5, "with %s" % change)
		near.set(change.keys()[0], usual)
	Build.made(near, {enter_cost = 0.2, process_mode = Node.PROCESS_MODE_DISABLED, visible = false})
	await both_stray(0, 1, "with a small cost, hidden and not processing")


func test_a_links_costs_choose_between_two() -> void:
	two_banks()
	var near := add(Build.link(Vector3(-2.2, 0, 0), Vector3(2.2, 0, 0)))
	add(Build.link(Vector3(-2.2, 0, 4), Vector3(2.2, 0, 4)))
	await both_stray(0, 1, "over the near one")
	near.enter_cost = 50.0
	await both_stray(3.5, 5, "with an enter_cost")
	Build.made(near, {enter_cost = 0.0, travel_cost = 30.0})
	await both_stray(3.5, 5, "with a travel_cost")


func test_a_link_reaches_the_ground_within_the_maps_radius() -> void:
	two_yards(6.0)
	var link := add(Build.link(Vector3(-1.7, 0, 0), Vector3(3.5, 0, 0)))
	await both_cross(false, "from 1.3 m off")
	set_map("link_connection_radius", 2.0)
	await both_cross(true, "with a radius of 2 m")
	link.process_mode = Node.PROCESS_MODE_DISABLED
	await both_cross(true, "while it does not process")
	link.set_navigation_map(new_map())
	await both_cross(false, "with the link on another map")


func test_a_link_made_on_the_server_counts() -> void:
	two_yards(4.0)
	var crowd := await started_crowd()
	var link := kept(NavigationServer3D, NavigationServer3D.link_create())
	NavigationServer3D.link_set_start_position(link, Vector3(-2.2, 0, 0))
	NavigationServer3D.link_set_end_position(link, Vector3(2.2, 0, 0))
	NavigationServer3D.link_set_map(link, map)
	await both_cross(true, "over it")
	crowd.advance(1.0)
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 1, "the detour in a crowd that had started")
	NavigationServer3D.link_set_navigation_layers(link, 2)
	await both_cross(false, "on another layer")
	NavigationServer3D.link_set_navigation_layers(link, 1)
	NavigationServer3D.link_set_enabled(link, false)
	await both_cross(false, "once it is disabled")


func test_only_what_is_on_the_crowds_map_counts() -> void:
	two_yards(2.0)
	var boats := add(Build.plaza(10))
	var water := new_map()
	boats.set_navigation_map(water)
	await both_cross(false, "over the canal")
	var crowd := add_crowd()
	expect.equal(crowd.get_navigation_map(), map, "its map at first")
	crowd.set_navigation_map(water)
	await start_of(crowd)
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 1, "the detour on the other map")
	crowd.set_navigation_map(boats.get_rid())
	expect.error(['"Crowd"', "navigation map", "map_create"])
	expect.equal(crowd.get_navigation_map(), water, "its map after that")


func test_a_region_made_on_the_server_is_warned_of() -> void:
	var region := kept(NavigationServer3D, NavigationServer3D.region_create())
	NavigationServer3D.region_set_map(region, map)
	await synced()
	await start_of(add_crowd())
	expect.error(["no ground", "NavigationServer3D", "NavigationRegion3D"])
	add(Build.plaza())
	await started_crowd({name = "Second"})
	expect.warning(['"Second"', "NavigationServer3D", "NavigationRegion3D"])


func test_a_gridmaps_tiles_are_regions() -> void:
	var grid := tiled_yard()
	await both_stray(2.9, 5, "round the water")
	var crowd := await started_crowd()
	grid.set_cell_item(Vector3i.ZERO, 0)
	crowd.advance(1.0)
	expect.between(widest(walk(crowd, WEST, EAST)), 0, 1, "the detour once a cell is paved")
	await both_stray(0, 1, "over that cell")
	grid.mesh_library.set_item_navigation_layers(0, 2)
	crowd.free()
	expect.equal(await godot_path(), [], "Godot's path on other layers")
	await started_crowd()
	expect.warning(["ChildMale", "navigation_layers"])
	expect.take_messages()


func test_a_tiles_turn_scale_and_own_transform_count() -> void:
	var grid := tiled_yard()
	# A strip along z, half as large as a cell and lying low, which all three make a bridge of.
	var strip := Build.region(Rect2(-0.25, -0.5, 0.5, 1), -1.0)
	grid.mesh_library.set_item_navigation_mesh(1, strip.navigation_mesh)
	grid.mesh_library.set_item_navigation_mesh_transform(1, Transform3D(Basis(), Vector3.UP))
	grid.mesh_library.set_item_navigation_mesh_transform(0, Transform3D().scaled(Vector3.ONE / 2))
	strip.free()
	grid.cell_scale = 2.0
	await both_stray(2.9, 5, "with the strips across the way")
	var turned := grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2))
	grid.set_cell_item(Vector3i.ZERO, 1, turned)
	await both_stray(0, 1, "with one along it")


## Two regions with `gap` between them along x = 0.
func two_yards(gap: float) -> Array:
	return [-10.0, gap / 2].map(func(x): return add(Build.region(Rect2(x, -5, 10 - gap / 2, 10))))


## Two banks 4 m apart, in many regions: Godot adds an enter_cost only a polygon further on.
func two_banks() -> void:
	for x: float in [-10, -6, 2, 6]:
		for z: float in [-1, 1, 3]:
			add(Build.region(Rect2(x, z, 4, 2)))


## Cells of 2 m. Item 0 is paved, and item 1 is water, which lies along x = 0 up to z = 3.
func tiled_yard() -> GridMap:
	var library := MeshLibrary.new()
	for item in 2:
		library.create_item(item)
		library.set_item_mesh(item, PlaneMesh.new())
	var tile := Build.plaza(1)
	library.set_item_navigation_mesh(0, tile.navigation_mesh)
	tile.free()
	var grid: GridMap = Build.made(GridMap.new(), {mesh_library = library, bake_navigation = true})
	Build.made(grid, {cell_center_x = false, cell_center_y = false, cell_center_z = false})
	for x in range(-4, 5):
		for z in 3:
			grid.set_cell_item(Vector3i(x, 0, z), int(x == 0 and z < 2))
	return add(grid)
