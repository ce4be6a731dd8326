## Stored data with faults and a right checksum. `GENTIO_FUZZ` multiplies the rounds.

const SAVE_MARK := "GENTIO-CROWD"
const ENGINE_MARK := "GENTIO-GODOT"
## A version and a checksum follow each mark.
const SEAL := 5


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


## For a baked character: an envelope with this `mark`, and zlib.
static func packed(bytes: PackedByteArray, mark: String, attempt: int) -> PackedByteArray:
	var header := mark.length() + SEAL
	var plain := bytes.slice(header).decompress_dynamic(-1, FileAccess.COMPRESSION_DEFLATE)
	# Faults among the first bytes, which say how much follows, would else be rare.
	var reach := mini(plain.size(), 64 << (attempt % 14))
	plain = damaged(plain.slice(0, reach), attempt) + plain.slice(reach)
	return sealed(bytes.slice(0, header) + plain.compress(FileAccess.COMPRESSION_DEFLATE), mark)


## With faults in the extension's own part, which comes last.
static func save(bytes: PackedByteArray, attempt: int) -> PackedByteArray:
	var start := engine_part(bytes)
	var part := damaged(bytes.slice(start), attempt, ENGINE_MARK.length() + SEAL)
	return sealed(bytes.slice(0, start) + sealed(part, ENGINE_MARK), SAVE_MARK)


## Where the extension's own part of a save begins.
static func engine_part(bytes: PackedByteArray) -> int:
	return bytes.hex_encode().rfind(ENGINE_MARK.to_ascii_buffer().hex_encode()) >> 1


## `bytes`, which begin with `mark`, with the checksum that they should have.
static func sealed(bytes: PackedByteArray, mark: String) -> PackedByteArray:
	var crc: int = bytes[mark.length()] ^ 0xffffffff
	for byte in bytes.slice(mark.length() + SEAL):
		crc ^= byte
		for bit in 8:
			crc = (crc >> 1) ^ (0xedb88320 * (crc & 1))
	var copy := bytes.duplicate()
	copy.encode_u32(mark.length() + 1, crc ^ 0xffffffff)
	return copy
