//! The most that a crowd takes. Past these it refuses at once.

use std::ops::RangeInclusive;

/// People in one crowd.
pub const PEOPLE: usize = 4_000_000;
/// Places in one crowd.
pub const PLACES: usize = 20_000;
/// Places that one call lays out.
pub const GENERATED_PLACES: usize = 2_000;
/// Areas in one crowd, and the different lists of roles that they have.
pub const AREAS: usize = 10_000;
pub const AUDIENCES: usize = 32;
/// Posts in one crowd.
pub const STATIONS: usize = 20_000;
/// Seats of one place.
pub const SEATS: usize = u16::MAX as usize;
/// What a metre of ground counts for.
pub const COST: RangeInclusive<f32> = 0.01..=1000.0;
/// Factors on the wanderers that an area holds.
pub const DENSITY: RangeInclusive<f32> = 0.0..=100.0;
/// Links in one level.
pub const LINKS: usize = 10_000;
/// People in one group.
pub const GROUP: usize = 2_000;
/// Alarms that stand at once.
pub const ALARMS: usize = 256;
/// Different names and tags that are hunted.
pub const PREY: usize = 4_096;
/// Entries of one role's schedule, and its needs.
pub const SCHEDULE: usize = 96;
pub const NEEDS: usize = 32;
/// Carriers in one level; the triangles of one's deck, and the metres across it.
pub const CARRIERS: usize = 1_000;
pub const DECK_TRIANGLES: usize = 20_000;
pub const DECK_SIZE: f32 = 500.0;
/// Metres round a viewpoint within which a population is kept.
pub const POPULATION_RADIUS: RangeInclusive<f32> = 0.0..=5_000.0;
/// Things that one person carries.
pub const PROPS: usize = 32;
/// People a second from one source.
pub const RATE: RangeInclusive<f32> = 0.0..=10_000.0;
/// Corners of one obstacle's outline.
pub const OUTLINE: usize = 1_000;
/// Clients of one crowd, and people whom one of them is told of.
pub const PEERS: usize = 4_096;
pub const REPLICATED: usize = 100_000;
/// Metres round a client within which it is told of people.
pub const UPDATE_RADIUS: RangeInclusive<f32> = 0.0..=5_000.0;
/// Bytes of one update.
pub const UPDATE_BYTES: RangeInclusive<usize> = 256..=1 << 20;
/// Bytes of one person's shared values, and of a name in an update.
pub const SHARED_BYTES: usize = 512;
/// Ticks that a history keeps, and people in all of them together.
pub const HISTORY_TICKS: usize = 100_000;
pub const HISTORY_PEOPLE: usize = 20_000_000;
/// Bytes of a save.
pub const SAVE: usize = 2_000_000_000;
/// Triangles of walkable ground.
pub const TRIANGLES: usize = 4_000_000;
/// Metres from the origin, for any point or size.
pub const DISTANCE: f32 = 1_000_000.0;
/// Factors on a person's preferred speed.
pub const PACE: RangeInclusive<f32> = 0.0..=10.0;
/// Metres a second.
pub const SPEED: RangeInclusive<f32> = 0.0..=30.0;
/// Metres.
pub const HEIGHT: RangeInclusive<f32> = 0.05..=20.0;
/// Kilograms.
pub const WEIGHT: RangeInclusive<f32> = 0.1..=20_000.0;
/// Seconds for which someone lies, or a clip plays.
pub const SECONDS: RangeInclusive<f32> = 0.0..=1e9;
/// Newton seconds.
pub const IMPULSE: RangeInclusive<f32> = 0.0..=1e9;
/// Years.
pub const AGE: RangeInclusive<f32> = 0.0..=10_000.0;

/// Whether every coordinate of `point` is finite and within [`DISTANCE`].
pub fn is_in_range(point: glam::Vec3) -> bool {
    point.abs().cmple(glam::Vec3::splat(DISTANCE)).all()
}

/// `value` kept from 0 to `most`. NaN counts as 0.
pub(crate) fn up_to(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
