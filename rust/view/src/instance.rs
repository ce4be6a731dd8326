//! One person as the numbers that the shader's include file reads.

use crate::animator::{Blend, Playback};
use crate::clip_table::Playing;
use crate::footing::LIFTS;
use crate::person::VisiblePerson;
use crate::posture::Posture;
use crate::variation::outfit_of;

pub const INSTANCE_FLOATS: usize = 20;

/// Three rows of basis and origin, then the colour and the custom data. Each of those eight is 15 bits that survive a
/// half float; `crowd_person.gdshaderinc` lists them.
///
/// How they move on is packed into three entries of the basis that would be 0, as whole numbers times [`PACKED_UNIT`].
/// The seconds since then come with the transform of the node, times [`CLOCK_UNIT`], because a renderer keeps that of
/// the frame before, and so gets motion vectors right. Both are too small to skew anything.
pub type Instance = [f32; INSTANCE_FLOATS];

pub const PACKED_UNIT: f32 = 1.0 / (1_u64 << 44) as f32;
pub const CLOCK_UNIT: f32 = 1.0 / (1 << 20) as f32;
const LEAST_EXPONENT: u32 = 120;

/// Numbers as `BITS` bits each, of which each counts in its `steps` to the unit. The first is the lowest.
fn pack<const N: usize, const BITS: u32>(values: [f32; N], steps: [f32; N]) -> f32 {
    let middle = (1 << (BITS - 1)) as f32;
    let field = |(value, steps): (f32, f32)| ((value * steps + middle + 0.5) as u32).min((1 << BITS) - 1);
    values.into_iter().zip(steps).rev().map(field).fold(0, |whole, field| whole << BITS | field) as f32
        * PACKED_UNIT
}

/// The sign, four bits of exponent and ten of fraction.
#[inline]
fn slot(bits: u32) -> f32 {
    f32::from_bits((bits >> 14) << 31 | ((LEAST_EXPONENT << 10) + (bits & 0x3FFF)) << 13)
}

/// Those of its last eight numbers, as the shader reads them.
pub fn bits(instance: &Instance) -> [u32; 8] {
    let of = |slot: u32| (slot >> 13).wrapping_sub(LEAST_EXPONENT << 10) & 0x3FFF | (slot >> 31) << 14;
    std::array::from_fn(|at| of(instance[12 + at].to_bits()))
}

impl Playback {
    /// That of `instance`, without its rates.
    pub fn read(instance: &Instance) -> Self {
        let [looks, _, _, _, first, second, clips, share] = bits(instance);
        let playing = |clip: u32, phase: u32| Playing {
            clip: clip as usize & 127,
            phase: (phase & 2047) as f32 / 2048.0,
            rate: 0.0,
        };
        let blend = if clips >> 14 > 0 {
            Blend::Layered
        } else {
            [Blend::Arc, Blend::Straight][looks as usize >> 14]
        };
        let share = ((share & 255) as f32 - 50.0) / 200.0;
        Self { clips: [playing(clips, first), playing(clips >> 7, second)], share, fading: 0.0, blend }
    }
}

/// `value` as so many `bits`, with `steps` to the unit and 0 at `zero`.
#[inline]
fn field(value: f32, steps: f32, zero: u32, bits: u32) -> u32 {
    ((value * steps + zero as f32 + 0.5) as u32).min((1 << bits) - 1)
}

/// Sets the part of its pixels that a mesh has given to its impostor or, below 0, that the impostor has taken. None marks
/// a shadow.
#[inline]
pub fn with_dissolve(mut instance: Instance, dissolve: Option<f32>) -> Instance {
    const PLACE: usize = 15;
    let steps = |it: f32| (63.0 + f32::from((it.abs() * 63.0 + 0.999) as u8).copysign(it)) as u32;
    instance[PLACE] = f32::from_bits(instance[PLACE].to_bits() | dissolve.map_or(127, steps) << 13);
    instance
}

/// It lacks its dissolve. With `is_brief` it is shown for so short a time that turns and fades may go on as they are.
#[rustfmt::skip]
#[inline]
pub fn instance(person: &VisiblePerson, face: u32, posture: &Posture, is_brief: bool) -> Instance {
    let VisiblePerson { height, physique, velocity, .. } = *person;
    let Posture { playback, origin, climb, gaze, feet, slope } = *posture;
    let Playback { clips: [first, second], share, fading, blend } = playback;
    let way = person.heading * height;
    let [turning, fading] = if is_brief { [person.turning, fading] } else { [0.0; 2] };
    let travel = pack::<2, 12>([velocity.x, velocity.z], [64.0; 2]);
    let rates = pack::<2, 12>([first.rate, second.rate], [256.0; 2]);
    let rest = pack::<3, 8>([climb, turning, fading], [32.0, 16.0, 32.0]);
    let head = (((physique.head - 0.82) / 0.04) as u32).min(7);
    let build = (((physique.build + 0.55) * 10.0) as u32).min(15);
    let slope = slope.to_array().map(|it| field(it, 64.0, 64, 7) ^ 64);
    let [left, right] = feet.map_or(slope, |feet| feet.map(|it| field(it - LIFTS[0], 500.0, 0, 7)));
    let phases = [first, second].map(|it| (it.phase * 2048.0 + 0.5) as u32 % 2048);
    [
        way.y,  0.0,    way.x, origin.x,
        travel, height, rates, origin.y,
        -way.x, rest,   way.y, origin.z,
        slot(outfit_of(person.look_seed) as u32 | build << 10 | u32::from(blend == Blend::Straight) << 14),
        slot(person.tint.0.into()),
        slot(face | head << 6 | field(gaze.y, 45.0, 32, 6) << 9),
        slot(field(gaze.x, 80.0, 128, 8) << 7),
        slot(phases[0] | (right & 15) << 11),
        slot(phases[1] | (right >> 4) << 11 | u32::from(feet.is_some()) << 14),
        slot(first.clip as u32 | (second.clip as u32) << 7 | u32::from(blend == Blend::Layered) << 14),
        slot(field(share, 200.0, 50, 8) | left << 8),
    ]
}
