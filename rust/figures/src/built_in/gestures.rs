//! A person's clips. Each takes a phase from 0 to 1, and ends as it began.

use std::f32::consts::TAU;

use glam::Vec3;

use super::gait::{Gait, MANNERS};
use super::rig::{Arm, Foot, Posture};
use super::sculptor::ease;
use super::spec::{BodySpec, Legwear};
use super::{actions, hands, idles};
use crate::clip::{Clip, ClipKind, GESTURES, Seat};

/// Steps in a clip.
pub const STEPS: usize = 64;

/// One clip of a person who stays where they are.
pub type Gesture = fn(&BodySpec, f32) -> Posture;

pub fn clips(spec: &BodySpec) -> Vec<Clip> {
    let clip = |name: &str, seconds: f32, posture: &dyn Fn(f32) -> Posture| {
        Clip::sample(name, seconds, STEPS, |phase| posture(phase).bones(spec))
    };
    let standing =
        |name: &str, seconds: f32, gesture: Gesture| clip(name, seconds, &|phase| gesture(spec, phase));
    let moving = |kind: ClipKind, seconds, gait: Gait| Clip {
        stride: gait.stride,
        ..clip(kind.name(), seconds, &|at| gait.posture(at))
    };
    let mut clips =
        Vec::from(idles::ALL.map(|(seconds, gesture)| standing(ClipKind::Idle.name(), seconds, gesture)));
    for (number, manner) in MANNERS.into_iter().enumerate() {
        let walk = moving(ClipKind::Walk, 1.05, Gait::walk(spec, manner));
        // Far off they look alike.
        clips.push(Clip { pictures: if number == 0 { walk.pictures } else { 0 }, ..walk });
    }
    let [hip, knee, _] = spec.leg();
    let seat = Seat { point: Vec3::Y * 0.25, depth: hip.y - knee.y - 0.05 };
    clips.extend([
        moving(ClipKind::Run, 0.7, Gait::run(spec)),
        standing(ClipKind::Turn.name(), 0.85, turn),
        standing(ClipKind::Talk.name(), 5.0, talk),
        Clip { seat: Some(seat), ..standing(ClipKind::Sit.name(), 9.0, sit) },
        standing(ClipKind::Wave.name(), 0.8, wave),
        standing(ClipKind::Cheer.name(), 0.75, cheer),
    ]);
    let further = GESTURES.into_iter().zip(hands::ALL);
    clips.extend(
        further.map(|(name, (seconds, pictures, gesture))| Clip {
            pictures,
            ..standing(name, seconds, gesture)
        }),
    );
    clips.extend(actions::clips(spec));
    clips
}

/// Swings from -1 to 1, `times` in a loop.
pub fn beat(phase: f32, times: f32, lag: f32) -> f32 {
    (TAU * (phase * times - lag)).sin()
}

fn turn(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let over = beat(phase, 1.0, 0.0);
    posture.shift += Vec3::new(0.012 * over, -0.003, 0.0);
    posture.chest.z -= 0.015 * over;
    for (side, step) in [-over, over].into_iter().enumerate() {
        let (foot, raised) = (&mut posture.feet[side], ease(0.0, 1.0, step));
        *foot = Foot { splay: foot.splay, ..Foot::planted(foot.ankle, 0.25 * raised) };
        foot.ankle.y += 0.016 * raised;
        posture.arms[side].lower.z -= 0.06 * step;
    }
    posture
}

fn talk(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    posture.shift.x += 0.008 * beat(phase, 1.0, 0.0);
    posture.chest += Vec3::new(0.02 * beat(phase, 3.0, 0.0), 0.08 * beat(phase, 1.0, 0.2), 0.0);
    posture.head +=
        Vec3::new(0.06 * beat(phase, 5.0, 0.1), 0.12 * beat(phase, 2.0, 0.0), 0.06 * beat(phase, 1.0, 0.4));
    posture.arms = [(0.0, 3.0), (0.45, 5.0)].map(|(lag, times)| {
        let raised = ease(-0.9, 0.1, beat(phase, 1.0, lag));
        let mut arm = Arm::hanging(
            0.12 * raised + 0.7 * spec.stoop,
            0.4 + raised * (1.05 + 0.22 * beat(phase, times, lag)),
        );
        arm.lower.x += raised * (0.4 + 0.3 * beat(phase, 2.0, lag));
        Arm { twist: 0.25 - 1.2 * raised, ..arm }
    });
    posture
}

/// The seat is over the origin, a quarter of their height up.
fn sit(spec: &BodySpec, phase: f32) -> Posture {
    const HIP_HEIGHT: f32 = 0.3;
    let mut posture = idles::plain(spec, phase);
    let [hip, knee, ankle] = spec.leg();
    posture.shift = Vec3::Y * (HIP_HEIGHT - hip.y);
    posture.hips = Vec3::X * -0.12;
    posture.chest = Vec3::new(posture.chest.x + 0.16, posture.chest.y, 0.0);
    for (foot, ahead) in posture.feet.iter_mut().zip([0.02, -0.015]) {
        foot.ankle = ankle + Vec3::new(0.004, 0.0, hip.y - knee.y + ahead);
    }
    let stoop = spec.stoop;
    // The hands rest on the lap, which a skirt raises.
    let drop = if matches!(spec.legwear, Legwear::Skirt(_)) { 0.18 - 0.4 * stoop } else { 0.6 - stoop };
    posture.arms = [Arm::pointing([0.1, -1.0, 0.12 + stoop], [-0.32, -drop, 1.0], 1.4); 2];
    posture
}

fn wave(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let sweep = beat(phase, 1.0, 0.25);
    posture.shift.x += 0.006;
    posture.chest.z -= 0.06 + 0.012 * sweep;
    posture.head += Vec3::new(-0.05, 0.0, 0.1);
    posture.arms[1] = Arm::pointing([1.0, 0.1 - 0.08 * sweep, 0.3], [0.45 + 0.4 * sweep, 1.0, 0.2], -1.3);
    posture
}

/// Throws both arms up and hops, the less the older.
fn cheer(spec: &BodySpec, phase: f32) -> Posture {
    let mut posture = Posture::standing(spec);
    let (up, spring) = (beat(phase, 1.0, 0.25), (1.0 - 2.5 * spec.stoop).max(0.0));
    let (rise, hop) = (ease(-0.1, 0.7, up), 0.03 * spring * ease(0.4, 1.0, up));
    posture.shift.y += 0.025 * rise + hop - 0.035 * ease(0.2, -1.0, up);
    posture.chest.x -= 0.05 + 0.06 * up + 0.3 * spec.stoop;
    posture.head.x += 0.3 * spec.stoop - 0.14;
    for foot in &mut posture.feet {
        *foot = Foot { splay: foot.splay, ..Foot::planted(foot.ankle, 0.5 * rise) };
        foot.ankle.y += hop;
    }
    posture.arms = [Arm::pointing([0.85, 0.6 + 0.5 * up, 0.3], [0.15 + 0.2 * up, 1.0, 0.15], -1.1); 2];
    posture
}
