//! Walking and running. The feet are placed first, fixed to the passing ground, and the body follows.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::gestures::STEPS;
use super::limb::swing;
use super::rig::{Arm, Foot, Posture};
use super::sculptor::ease;
use super::spec::BodySpec;

/// How someone's walk differs from their figure's: factors on its stride, on the swing of each arm and on its sway, and
/// the radians by which their elbows are bent and their chest leans.
#[derive(Clone, Copy)]
pub struct Manner {
    stride: f32,
    swing: [f32; 2],
    sway: f32,
    elbows: f32,
    lean: f32,
}

/// Plain, brisk, easy, and with one arm still.
pub const MANNERS: [Manner; 4] = [
    Manner { stride: 1.0, swing: [1.0; 2], sway: 1.0, elbows: 0.0, lean: 0.0 },
    Manner { stride: 0.96, swing: [1.35; 2], sway: 0.6, elbows: 0.35, lean: 0.07 },
    Manner { stride: 1.03, swing: [0.6; 2], sway: 1.7, elbows: -0.14, lean: -0.06 },
    Manner { stride: 0.98, swing: [0.15, 1.2], sway: 1.0, elbows: 0.1, lean: 0.02 },
];

pub struct Gait<'a> {
    spec: &'a BodySpec,
    manner: Manner,
    /// Heights in one loop.
    pub stride: f32,
    /// The part of the loop for which a foot is down, and the part of that way which lies before the hips.
    duty: f32,
    lead: f32,
    /// Radians by which the foot is tilted as it lands and leaves.
    strike: f32,
    push: f32,
    lift: f32,
    is_run: bool,
    /// How far the hips sink, through the loop.
    dips: [f32; STEPS],
}

impl<'a> Gait<'a> {
    pub fn walk(spec: &'a BodySpec, manner: Manner) -> Self {
        // The old shuffle: their feet stay low and flat.
        let spring = 1.0 - 1.2 * spec.stoop;
        let (strike, push, lift) = (-0.3 * spring, 0.9 * spring, 0.008 + 0.012 * spring);
        Self {
            spec,
            manner,
            stride: spec.stride * manner.stride,
            duty: 0.58,
            lead: 0.38,
            strike,
            push,
            lift,
            is_run: false,
            dips: [0.0; STEPS],
        }
        .within_reach()
    }

    pub fn run(spec: &'a BodySpec) -> Self {
        let (stride, lift) = ((1.7 - 0.55 * spec.stoop) * spec.stride, 0.13 - 0.2 * spec.stoop);
        let duty = 0.33;
        let dips =
            std::array::from_fn(|at| 0.017 + 0.014 * (TAU * (2.0 * at as f32 / STEPS as f32 - duty)).cos());
        Self {
            spec,
            manner: MANNERS[0],
            stride,
            duty,
            lead: 0.3,
            strike: -0.1,
            push: 1.0,
            lift,
            is_run: true,
            dips,
        }
    }

    /// Lets the hips sink as far as the legs need to reach the feet, and rounds off the corners of that path.
    fn within_reach(mut self) -> Self {
        const ROUNDING: usize = 3;
        const STRAIGHTEST: f32 = 0.997;
        let [hip, _, ankle] = self.spec.leg();
        let needed: [_; STEPS] = std::array::from_fn(|sample| {
            let Posture { shift, feet, .. } = self.posture(sample as f32 / STEPS as f32);
            let short = |foot: Foot| {
                let off = foot.ankle - hip - shift;
                -off.y - ((STRAIGHTEST * (hip.y - ankle.y)).powi(2) - off.z * off.z).sqrt()
            };
            feet.map(short).into_iter().fold(0.0, f32::max)
        });
        let near = |all: [f32; STEPS], at: usize| {
            (0..=2 * ROUNDING).map(move |off| all[(at + STEPS + off - ROUNDING) % STEPS])
        };
        let widened = std::array::from_fn(|at| near(needed, at).fold(0.0, f32::max));
        self.dips = std::array::from_fn(|at| near(widened, at).sum::<f32>() / (2 * ROUNDING + 1) as f32);
        self
    }

    /// The left foot, which lands at phase 0.
    fn foot(&self, phase: f32) -> Foot {
        let travel = self.stride * self.duty;
        let down = |part: f32| {
            let rest = self.spec.leg()[2];
            let ankle = Vec3::new(0.85 * rest.x, rest.y, travel * (self.lead - part));
            let heel_off = ((part - 0.5) / 0.5).max(0.0).powi(2);
            (ankle, self.strike * ease(0.2, -0.05, part) + self.push * heel_off)
        };
        if phase <= self.duty {
            let (ankle, pitch) = down(phase / self.duty);
            return Foot::planted(ankle, pitch);
        }
        let (from, to, part) = (down(1.0), down(0.0), (phase - self.duty) / (1.0 - self.duty));
        let ground = (self.stride - travel) * if self.is_run { 0.6 } else { 1.0 };
        let kick = if self.is_run { 1.5 - 1.2 * part } else { 1.0 };
        // The way is that of a flat foot, so however it is tilted, its lowest point clears the ground.
        let pitch = from.1 + (to.1 - from.1) * ease(0.1, 0.9, part);
        let foot = Foot::planted(swing(from.0, to.0, ground, 0.0, part), pitch);
        Foot { ankle: foot.ankle + Vec3::Y * self.lift * kick * (PI * part).sin().max(0.0).powf(0.7), ..foot }
    }

    pub fn posture(&self, phase: f32) -> Posture {
        let BodySpec { swing, sway, stoop, .. } = *self.spec;
        let (mut posture, manner) = (Posture::standing(self.spec), self.manner);
        let sway = sway * manner.sway;
        let (over, ahead) = (TAU * phase).sin_cos();
        let lean = if self.is_run { 0.2 - 0.3 * stoop } else { 0.03 + manner.lean };
        posture.feet = [phase, phase + 0.5].map(|phase| self.foot(phase.fract()));
        posture.shift += Vec3::new(
            (0.007 + 0.015 * stoop) * over,
            -self.dips[(phase * STEPS as f32).round() as usize % STEPS],
            0.1 * lean,
        );
        posture.hips += Vec3::new(0.5 * lean, -0.09 * ahead, 0.028 * sway * over);
        posture.chest +=
            Vec3::new(0.5 * lean, 0.09 * (1.0 + swing) * ahead, -(0.036 * sway + 0.08 * stoop) * over);
        posture.head += Vec3::new(-0.7 * lean, -0.08 * swing * ahead, 0.008 * sway * over);
        posture.arms = [(-1.0, manner.swing[0]), (1.0, manner.swing[1])].map(|(side, own)| {
            let swing = swing * own;
            let (upper, lower) = (side * ahead, side * (TAU * (phase - 0.07)).cos());
            match self.is_run {
                true => Arm::hanging(0.6 * swing.sqrt() * upper - 0.15, 1.5 + 0.22 * lower),
                false => Arm::hanging(
                    0.6 * stoop - 0.04 + 0.3 * swing * upper,
                    0.34 + manner.elbows + 0.7 * stoop + 0.18 * swing * lower,
                ),
            }
        });
        posture
    }
}
