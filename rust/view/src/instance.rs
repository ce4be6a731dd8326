//! One person as the numbers that the shader's include file reads.

use crate::animator::Playback;
use crate::person::VisiblePerson;
use crate::variation::outfit_of;

pub const INSTANCE_FLOATS: usize = 20;

/// Three rows of basis and origin, then the colour and the custom data. The last eight survive half floats.
///
/// How they move on is packed into three entries of the basis that would be 0, as whole numbers times [`PACKED_UNIT`].
/// The seconds since then come with the transform of the node, times [`CLOCK_UNIT`], because a renderer keeps that of
/// the frame before, and so gets motion vectors right. Both are too small to skew anything.
pub type Instance = [f32; INSTANCE_FLOATS];

pub const PACKED_UNIT: f32 = 1.0 / (1_u64 << 44) as f32;
pub const CLOCK_UNIT: f32 = 1.0 / (1 << 20) as f32;

/// Numbers as `BITS` bits each, of which each counts in its `steps` to the unit. The first is the lowest.
fn pack<const N: usize, const BITS: u32>(values: [f32; N], steps: [f32; N]) -> f32 {
    let middle = (1 << (BITS - 1)) as f32;
    let field = |(value, steps): (f32, f32)| ((value * steps + middle + 0.5) as u32).min((1 << BITS) - 1);
    values.into_iter().zip(steps).rev().map(field).fold(0, |whole, field| whole << BITS | field) as f32
        * PACKED_UNIT
}

/// With `is_brief` it is shown for so short a time that turns and fades may go on as they are.
#[rustfmt::skip]
#[inline]
pub fn instance(person: &VisiblePerson, face: u32, playback: Playback, is_brief: bool) -> Instance {
    let VisiblePerson { position, height, physique, velocity, .. } = *person;
    let Playback { numbers: [first, second, clips, fade], rates: [first_rate, second_rate, fading] } = playback;
    let way = person.heading * height;
    let outfit = outfit_of(person.id);
    let head = (((physique.head - 0.82) / 0.04) as u32).min(7);
    let build = (((physique.build + 0.55) * 10.0) as u32).min(15);
    let [turning, fading] = if is_brief { [person.turning, fading] } else { [0.0; 2] };
    let travel = pack::<2, 12>([velocity.x, velocity.z], [64.0; 2]);
    let rates = pack::<2, 12>([first_rate, second_rate], [256.0; 2]);
    let rest = pack::<3, 8>([velocity.y, turning, fading], [32.0, 16.0, 32.0]);
    [
        way.y,  0.0,    way.x, position.x,
        travel, height, rates, position.y,
        -way.x, rest,   way.y, position.z,
        outfit as f32, (head + 8 * u32::from(person.tint)) as f32, (build + 16 * face) as f32, 0.0,
        first, second, clips, fade,
    ]
}
