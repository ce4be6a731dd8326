## Stored data with faults and a right checksum. `GENTIO_FUZZ` multiplies the rounds.

const SAVE_MARK := "GENTIO-CROWD"
## The bytes at a save's end in which the extension's own part lies.
const SAVE_TAIL := 130


static func rounds(usual: int) -> int:
	return usual * maxi(1, OS.get_environment("GENTIO_FUZZ").to_int())


## `bytes` with up to three faults, from `first` on.
static func damaged(bytes: PackedByteArray, attempt: int, first := 0) -> PackedByteArray:
	var random := RandomNumberGenerator.new()
	random.seed = attempt
	var copy := bytes.duplicate()
	for fault in random.randi_range(1, 3):
		var at := random.randi_range(first, copy.size() - 4)
		if random.randf() < 0.7:
			copy[at] = random.randi() & 255
		else:
			copy.encode_float(at, [NAN, INF, -1e30, 9e5, 0.0][random.randi() % 5])
	return copy


## For a baked character: a mark of `header` bytes with its version, and zlib.
static func packed(bytes: PackedByteArray, header: int, attempt: int) -> PackedByteArray:
	var plain := bytes.slice(header).decompress_dynamic(-1, FileAccess.COMPRESSION_DEFLATE)
	# The meshes and the clips come first, and the rest is texels.
	var reach := mini(plain.size(), 64 << (attempt % 14))
	plain = damaged(plain.slice(0, reach), attempt) + plain.slice(reach)
	return bytes.slice(0, header) + plain.compress(FileAccess.COMPRESSION_DEFLATE)


static func save(bytes: PackedByteArray, attempt: int) -> PackedByteArray:
	var copy := damaged(bytes, attempt, bytes.size() - SAVE_TAIL)
	var version_at := SAVE_MARK.length()
	var crc: int = copy[version_at] ^ 0xffffffff
	for byte in copy.slice(version_at + 5):
		crc ^= byte
		for bit in 8:
			crc = (crc >> 1) ^ (0xedb88320 * (crc & 1))
	copy.encode_u32(version_at + 1, crc ^ 0xffffffff)
	return copy
