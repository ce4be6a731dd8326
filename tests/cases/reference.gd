extends "res://support/case.gd"
## The manual's reference and its links.

const Reference := preload("res://support/reference.gd")


func test_the_reference_is_the_editors_help() -> void:
	var written := FileAccess.get_file_as_string(ProjectSettings.globalize_path(Reference.PAGE))
	expect.that(written.replace("\r", "") == Reference.page(), "run `cargo xtask reference`")


func test_every_member_has_help() -> void:
	for line in Reference.page().split("\n"):
		expect.that(not Reference.UNDESCRIBED in line, line)


func test_every_link_of_the_manual_leads_somewhere() -> void:
	var repository := ProjectSettings.globalize_path("res://..")
	var names := Array(DirAccess.get_files_at(repository.path_join("docs")))
	var links := RegEx.create_from_string(r"\]\(([^:#)]*)(?:#([^)]+))?\)")
	var count := 0
	for name: String in names.map("docs".path_join) + ["README.md", "CHANGELOG.md"]:
		var page := repository.path_join(name)
		for link in links.search_all(FileAccess.get_file_as_string(page)):
			var file := link.get_string(1)
			var target := page.get_base_dir().path_join(file) if file else page
			var anchor := link.get_string(2)
			var leads := (
				FileAccess.file_exists(target) and (not anchor or anchor in anchors(target))
			)
			expect.that(leads, "%s: %s" % [name, link.get_string()])
			count += 1
	expect.between(count, 100, INF, "links")


func anchors(page: String) -> Array:
	var marks := RegEx.create_from_string(r"[^\w -]")
	var lines := Array(FileAccess.get_file_as_string(page).split("\n"))
	return (
		lines
		. filter(func(it): return it.begins_with("#"))
		. map(func(it): return marks.sub(it, "", true).strip_edges().to_lower().replace(" ", "-"))
	)
