//! The ways in which people stand about.

use glam::Vec3;

use super::gestures::{Gesture, beat};
use super::rig::{Arm, Posture};
use super::spec::BodySpec;

/// With their seconds. Steps are shortened towards the first.
pub const ALL: [(f32, Gesture); 4] =
    [(9.0, plain), (10.0, hands_behind), (8.0, hand_on_hip), (11.0, hands_folded)];

/// Breathes, shifts from one leg to the other and looks about.
pub fn plain(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let (weight, breath) = ((1.6 * beat(phase, 1.0, 0.0)).tanh(), beat(phase, 3.0, 0.0));
    let glance = (2.5 * beat(phase, 1.0, 0.3).powi(3)).tanh();
    posture.shift += Vec3::new(0.013 * weight, -0.002 * weight * weight, 0.0);
    posture.hips.z += 0.035 * weight;
    posture.chest += Vec3::new(0.012 * breath, 0.07 * glance, -0.05 * weight);
    posture.head += Vec3::new(0.03 * beat(phase, 2.0, 0.1) - 0.012 * breath, 0.32 * glance, 0.02 * weight);
    posture.arms.iter_mut().for_each(|arm| arm.lower.z += 0.03 * breath);
    posture
}

fn hands_behind(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = plain(spec, phase);
    let wrist = Vec3::new(0.045, spec.trunk(0.12 + 0.2 * spec.stoop), -spec.seat[1] - 0.03);
    posture.arms = [Arm::reaching(spec, wrist, [1.0, 0.0, -0.6], 1.2); 2];
    posture.chest.x -= 0.03;
    posture.feet.iter_mut().for_each(|foot| foot.ankle.x += 0.012);
    posture
}

fn hand_on_hip(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = plain(spec, phase);
    let wrist = Vec3::new(spec.waist[0] + 0.04, spec.trunk(0.33), 0.0);
    posture.arms[0] = Arm::reaching(spec, wrist, [1.0, 0.0, -0.45], 0.0);
    posture.shift += Vec3::new(0.016 - 0.7 * posture.shift.x, -0.003, 0.0);
    (posture.hips.z, posture.chest.z) = (0.06, -0.085);
    posture.feet[1].ankle += Vec3::new(0.018, 0.0, 0.035);
    posture.feet[1].splay += 0.25;
    posture
}

fn hands_folded(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = plain(spec, phase);
    let front = spec.waist[1].max(spec.seat[1]) + spec.belly + 0.034;
    posture.arms = [0.0, 0.014].map(|over| {
        Arm::reaching(spec, Vec3::new(0.045, spec.trunk(0.17) + over, front + over), [1.0, -0.2, -0.3], 0.3)
    });
    posture
}
