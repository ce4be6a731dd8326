//! The clips that only a script or a place calls for.

use glam::Vec3;

use super::gestures::{Gesture, beat};
use super::idles::plain;
use super::rig::{Arm, Foot, Posture};
use super::sculptor::ease;
use super::spec::BodySpec;

/// In the order of their names, with their seconds and their impostors' pictures.
pub const ALL: [(f32, usize, Gesture); 6] =
    [(1.1, 1, clap), (2.0, 4, dance), (9.0, 1, phone), (7.0, 1, browse), (3.0, 1, point), (2.4, 1, cower)];

fn clap(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let apart = (0.5 + 0.5 * beat(phase, 3.0, 0.0)).powf(0.7);
    let wrist = Vec3::new(0.035 + 0.055 * apart, spec.trunk(0.55), spec.chest[1] + spec.bust + 0.085);
    posture.arms = [Arm::reaching(spec, wrist, [0.5, -1.0, -0.3], 0.0); 2];
    posture.chest.x += 0.012 * apart;
    posture.head += Vec3::new(-0.05, 0.0, 0.03 * beat(phase, 1.0, 0.0));
    posture
}

/// Sways from foot to foot, and dips on each beat.
fn dance(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let vigour = 1.0 - 1.3 * spec.stoop;
    let (sway, dip) = (beat(phase, 2.0, 0.0) * vigour, (0.5 + 0.5 * beat(phase, 4.0, 0.25)) * vigour);
    posture.shift += Vec3::new(0.035 * sway, -0.012 - 0.028 * dip, 0.0);
    posture.hips += Vec3::new(0.0, 0.2 * sway, 0.1 * sway);
    posture.chest += Vec3::new(0.08 * dip, -0.4 * sway, -0.17 * sway);
    posture.head += Vec3::new(0.12 * dip - 0.08, 0.15 * sway, 0.12 * sway);
    for (side, own) in [sway, -sway].into_iter().enumerate() {
        let foot = &mut posture.feet[side];
        *foot =
            Foot { splay: 0.25, ..Foot::planted(foot.ankle + Vec3::X * 0.025, 0.55 * ease(0.0, -1.0, own)) };
        let up = 0.3 * beat(phase, 1.0, 0.5 * side as f32) * vigour;
        posture.arms[side] =
            Arm::pointing([0.55, up - 0.8, 0.25 + 0.5 * own], [-0.15, 0.7 + own + up, 1.0], -0.3);
    }
    posture
}

fn phone(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = plain(spec, phase);
    let ear = spec.head_centre() + Vec3::new(0.8 * spec.head + 0.012, -0.075, 0.035);
    posture.arms[1] = Arm::reaching(spec, ear, [0.45, -1.0, 0.7], -0.2);
    posture.head =
        Vec3::new(0.08 + 0.04 * beat(phase, 5.0, 0.0) - 0.6 * spec.stoop, 0.15 * posture.head.y, 0.14);
    posture.arms[0] = Arm::hanging(0.7 * spec.stoop, 0.3 + 0.8 * ease(0.3, 0.9, beat(phase, 2.0, 0.1)));
    posture
}

/// Leans over a counter, looks along it, and now and then reaches for something.
fn browse(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let (along, reach) = (beat(phase, 1.0, 0.0), ease(0.1, 0.9, beat(phase, 1.0, 0.55)));
    let lean = (0.2 + 0.12 * reach) * (1.0 - 1.5 * spec.stoop);
    posture.shift += Vec3::new(0.012 * along, -0.004, -0.08 * lean);
    posture.hips.x += 0.4 * lean;
    posture.chest += Vec3::new(0.6 * lean, 0.14 * along, 0.0);
    posture.head += Vec3::new(0.3, 0.3 * along, 0.06 * along);
    posture.arms = [Arm::hanging(0.2, 0.9), Arm::hanging(0.25 + 0.75 * reach, 0.75 - 0.2 * reach)];
    posture.arms[0].lower.x -= 0.35;
    posture.arms[1].twist += 1.1 * reach;
    posture
}

fn point(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let jab = ease(0.3, 1.0, beat(phase, 2.0, 0.0));
    posture.chest += Vec3::new(0.03 * jab, 0.2, 0.0);
    posture.head += Vec3::new(-0.08, -0.2, 0.0);
    posture.feet[1].ankle.z += 0.04;
    let up = 0.15 + spec.stoop;
    posture.arms[1] =
        Arm::pointing([0.25, up - 0.15 * (1.0 - jab), 1.0], [0.2, up + 0.2 * (1.0 - jab), 1.0], 1.0);
    posture
}

/// Crouches with the arms over the head, and trembles.
fn cower(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let (shiver, peep) = (beat(phase, 12.0, 0.0), ease(0.4, 1.0, beat(phase, 1.0, 0.0)));
    posture.shift = Vec3::new(0.002 * shiver, -0.3 * spec.hip, -0.085);
    posture.hips = Vec3::X * 0.45;
    posture.chest = Vec3::new(0.45 + 0.008 * shiver, 0.0, 0.01 * shiver);
    posture.head = Vec3::X * (0.1 - 0.3 * peep);
    let temple = spec.head_centre() + Vec3::new(0.85 * spec.head + 0.008, -0.02, 0.6 * spec.head);
    posture.arms = [Arm::reaching(spec, temple, [0.35, -0.6, 1.0], 0.0); 2];
    posture.feet.iter_mut().for_each(|foot| (foot.ankle.x, foot.splay) = (foot.ankle.x + 0.015, 0.3));
    posture
}
