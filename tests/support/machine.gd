## What the system says of this process.


## A field of Linux's /proc/self/status, whose sizes are in kB. It is 0 on other systems.
static func status(field: String) -> int:
	var file := FileAccess.open("/proc/self/status", FileAccess.READ)
	while file and not file.eof_reached():
		var line := file.get_line()
		if line.begins_with(field + ":"):
			return line.to_int()
	return 0
