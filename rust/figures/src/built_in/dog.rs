//! The dog. Its height is that of the top of its head.

use gentio_core::Fall;
use glam::{Affine3A, Quat, Vec3};

use super::actions::{ATTACKING, FLINCHING};
use super::gestures::beat;
use super::limb::{about, angles, carrying, reach, swing};
use super::sculptor::{Sculptor, chain, ease, tied};
use super::tube::{Tube, ring};
use crate::bone::Bone;
use crate::clip::{ATTACK, Clip, ClipKind, DIE, GET_UP, HIT, Seat};
use crate::paint::Paint::*;
use crate::skeleton::{Joint, Limb, Mark, Skeleton};

/// See [`gentio_core::Role::run_speed`]. Below it, it trots.
pub const RUN_SPEED: f32 = 3.2;
const STEPS: usize = 48;

const BODY: usize = 0;
const HEAD: usize = 1;
const TAIL: usize = 2;
/// Then three bones for each leg: left fore, left hind, right fore, right hind.
const LEGS: usize = 3;

const RUMP: Vec3 = Vec3::new(0.0, 0.52, -0.3);
const NECK: Vec3 = Vec3::new(0.0, 0.66, 0.3);
const DOCK: Vec3 = Vec3::new(0.0, 0.6, -0.39);
/// The joints of the left fore leg and the left hind leg.
const JOINTS: [[Vec3; 3]; 2] = [
    [Vec3::new(0.085, 0.5, 0.23), Vec3::new(0.085, 0.29, 0.18), Vec3::new(0.085, 0.06, 0.22)],
    [Vec3::new(0.085, 0.52, -0.3), Vec3::new(0.085, 0.31, -0.23), Vec3::new(0.085, 0.06, -0.35)],
];

pub fn sculpt(sculptor: &mut Sculptor) {
    let trunk = [
        (-0.3, 0.535, 0.115, 0.12),
        (-0.13, 0.54, 0.108, 0.11),
        (0.08, 0.505, 0.135, 0.155),
        (0.24, 0.515, 0.13, 0.155),
    ];
    let trunk = trunk.map(|(z, y, wide, tall)| ring([0.0, y, z], [wide, tall], 0.0, Skin));
    Tube::along(Vec3::Z, trunk).domed(0.13, 0.13).sculpt(sculptor, |_| tied(BODY));
    sculptor.ball(
        Vec3::new(0.0, 0.51, 0.3),
        Vec3::new(0.092, 0.135, 0.09),
        Quat::from_rotation_x(0.25),
        Sock,
        BODY,
    );
    let neck = [
        (0.55, 0.23, 0.118, Skin),
        (0.675, 0.3, 0.097, Top),
        (0.68, 0.303, 0.104, Top),
        (0.71, 0.32, 0.101, Top),
        (0.715, 0.323, 0.092, Skin),
        (0.84, 0.385, 0.09, Skin),
    ];
    let neck = neck.map(|(y, z, radius, paint)| ring([0.0, y, z], [radius; 2], 0.0, paint));
    Tube::along(Vec3::new(0.0, 1.0, 0.55), neck)
        .sculpt(sculptor, |at| chain(at.y, BODY, &[(HEAD, 0.7, 0.12)]));
    let tail = [
        (0.57, -0.37, 0.036, Skin),
        (0.67, -0.49, 0.036, Skin),
        (0.76, -0.535, 0.03, Sock),
        (0.84, -0.54, 0.017, Sock),
    ];
    let tail = tail.map(|(y, z, radius, paint)| ring([0.0, y, z], [radius; 2], 0.0, paint));
    Tube::along(Vec3::new(0.0, 1.0, -0.6), tail).domed(0.0, 0.025).sculpt(sculptor, |_| tied(TAIL));
    head(sculptor);
    sculptor.both_sides(|sculptor, side| {
        for (end, [top, knee, ankle]) in JOINTS.into_iter().enumerate() {
            let (first, ham) = (LEGS + 3 * (2 * side + end), [0.0, 0.03][end]);
            let hock = ankle.lerp(knee, 0.42) - Vec3::Z * 1.2 * ham;
            let rings = [
                ring(ankle.with_y(0.03).into(), [0.034, 0.036], 0.0, Sock),
                ring(hock.into(), [0.033, 0.037], 0.0, Skin),
                ring((knee - Vec3::Z * ham).into(), [0.042, 0.05 + 0.6 * ham], 0.0, Skin),
                ring(top.into(), [0.058, 0.08 + ham], 0.0, Skin),
            ];
            let joints = [(first + 1, ankle.y, 0.03), (first, knee.y, 0.06), (BODY, top.y + 0.03, 0.09)];
            Tube::upright(rings).domed(0.0, 0.1).sculpt(sculptor, |at| chain(at.y, first + 2, &joints));
            let paw = Vec3::new(ankle.x, 0.031, ankle.z + 0.018);
            sculptor.ball(paw, Vec3::new(0.043, 0.032, 0.06), Quat::IDENTITY, Sock, first + 2);
        }
    });
}

fn head(sculptor: &mut Sculptor) {
    let ball = |sculptor: &mut Sculptor, centre: [f32; 3], radii: [f32; 3], turn: Quat, paint| {
        sculptor.ball(centre.into(), radii.into(), turn, paint, HEAD);
    };
    ball(sculptor, [0.0, 0.87, 0.41], [0.118, 0.115, 0.128], Quat::IDENTITY, Skin);
    let muzzle = [
        ring([0.0, 0.838, 0.47], [0.074, 0.066], 0.0, Sock),
        ring([0.0, 0.826, 0.6], [0.052, 0.046], 0.0, Sock),
    ];
    Tube::along(Vec3::Z, muzzle).domed(0.0, 0.04).squared(0.85).sculpt(sculptor, |_| tied(HEAD));
    ball(sculptor, [0.0, 0.85, 0.63], [0.028, 0.021, 0.022], Quat::IDENTITY, Iris);
    ball(sculptor, [0.0, 0.776, 0.595], [0.024, 0.008, 0.04], angles(0.8, 0.0, 0.0), Lips);
    sculptor.both_sides(|sculptor, _| {
        ball(sculptor, [0.054, 0.91, 0.506], [0.017, 0.02, 0.015], Quat::IDENTITY, Iris);
        ball(sculptor, [0.122, 0.868, 0.385], [0.024, 0.1, 0.06], angles(0.0, -0.3, 0.3), Hair);
    });
}

#[derive(Default)]
struct Posture {
    rise: f32,
    /// Radians by which the front is lowered, about the rump.
    pitch: f32,
    head: Vec3,
    tail: Vec3,
    /// How far each paw is from where it stands.
    paws: [Vec3; 4],
    /// From 0 to 1, how far it has rolled onto its side.
    toppled: f32,
}

impl Posture {
    fn bones(&self) -> Vec<Bone> {
        let body = carrying(RUMP, RUMP + Vec3::Y * self.rise, angles(self.pitch, 0.0, 0.0));
        let part = |pivot: Vec3, by: Vec3| body * about(pivot, angles(by.x - self.pitch, by.y, by.z));
        let mut all = vec![body, part(NECK, self.head), part(DOCK, self.tail)];
        for (leg, paw) in self.paws.into_iter().enumerate() {
            let joints = JOINTS[leg % 2].map(|joint| joint * Vec3::new([1.0, -1.0][leg / 2], 1.0, 1.0));
            let bend = [Vec3::NEG_Z, Vec3::new(0.0, 0.3, 1.0)][leg % 2];
            let (bones, ankle) = reach(joints, body.transform_point3(joints[0]), joints[2] + paw, bend);
            let curl: Affine3A = carrying(joints[2], ankle, angles((7.0 * paw.y).min(1.0), 0.0, 0.0));
            all.extend(bones.into_iter().chain([curl]));
        }
        let middle = Vec3::Y * RUMP.y;
        let fall = carrying(
            middle,
            middle.with_y(RUMP.y - 0.385 * self.toppled.powi(2)),
            angles(0.0, 0.0, 1.5 * self.toppled),
        );
        all.into_iter().map(|it| Bone::new(fall * it)).collect()
    }
}

/// Paws that land at `landings`, and are down for the part `duty` of a loop.
fn paws(phase: f32, stride: f32, duty: f32, lift: f32, landings: [f32; 4]) -> [Vec3; 4] {
    let ahead = Vec3::Z * stride * duty / 2.0;
    landings.map(|landing| match (phase + 1.0 - landing).fract() {
        phase if phase <= duty => ahead - Vec3::Z * stride * phase,
        phase => swing(-ahead, ahead, 0.4 * stride * (1.0 - duty), lift, (phase - duty) / (1.0 - duty)),
    })
}

/// In the order of the kinds.
pub fn skeleton() -> Skeleton {
    let mark = |bone: usize, point: Vec3| Mark { bone: bone as u16, point };
    let joints = [
        ("Hips", BODY, RUMP),
        ("Chest", BODY, RUMP.with_z(0.15)),
        ("Head", HEAD, Vec3::new(0.0, 0.86, 0.42)),
    ];
    let joint = |(name, bone, point): (&str, _, _)| Joint {
        name: name.into(),
        mark: mark(bone, point),
        turn: Quat::IDENTITY,
    };
    Skeleton {
        joints: joints.map(joint).into(),
        limbs: [Limb::Hips, Limb::Head, Limb::Upper]
            .into_iter()
            .chain((0..12).map(|it| Limb::Leg(it / 3 % 2)))
            .collect(),
        neck: Some((mark(HEAD, NECK), Vec3::Z)),
        hips: Some(mark(BODY, RUMP)),
        feet: Some([0, 1].map(|leg| mark(LEGS + 3 * leg + 2, JOINTS[leg][2].with_y(0.0)))),
    }
}

pub fn clips() -> Vec<Clip> {
    const TROT: [f32; 4] = [0.0, 0.5, 0.5, 0.0];
    const GALLOP: [f32; 4] = [0.0, 0.5, 0.1, 0.6];
    let (trot, gallop) = (1.0, 1.8);
    let clip = |kind: ClipKind, seconds: f32, stride: f32, posture: &dyn Fn(f32) -> Posture| Clip {
        stride,
        ..Clip::sample(kind.name(), seconds, STEPS, |phase| posture(phase).bones())
    };
    let wagging = |phase: f32, times: f32| Posture {
        tail: Vec3::Z * 0.5 * beat(phase, times, 0.0),
        ..Posture::default()
    };
    let looking = |phase: f32| Vec3::new(0.0, 0.4 * beat(phase, 1.0, 0.0), 0.12 * beat(phase, 2.0, 0.2));
    let sitting = |phase: f32, times: f32| {
        let (fore, hind) = (Vec3::Z * -0.04, Vec3::Z * 0.2);
        let tail = Vec3::new(-0.6, 0.5 * beat(phase, times, 0.0), 0.0);
        Posture {
            rise: -0.36,
            pitch: -0.68,
            head: Vec3::X * -0.1,
            tail,
            paws: [fore, hind, fore, hind],
            toppled: 0.0,
        }
    };
    let once = |name: &str, seconds: f32, posture: &dyn Fn(f32) -> Posture| Clip {
        pictures: 2,
        ..Clip::sample(name, seconds, STEPS / 2, |phase| posture(phase).bones())
    };
    let swell = |phase: f32| ease(0.0, 0.35, phase) * ease(1.0, 0.45, phase);
    let crouching = |share: f32| Posture {
        rise: -0.13 * share,
        head: Vec3::X * 0.4 * share,
        tail: Vec3::X * -1.1 * share,
        ..Posture::default()
    };
    let falling = |phase: f32| Posture { toppled: ease(0.05, 0.8, phase), ..crouching(0.4 * swell(phase)) };
    vec![
        clip(ClipKind::Idle, 4.0, 0.0, &|phase| Posture { head: looking(phase), ..wagging(phase, 6.0) }),
        clip(ClipKind::Walk, 0.55, trot, &|phase| Posture {
            rise: -0.055 - 0.012 * beat(phase, 2.0, 0.2),
            head: Vec3::X * (0.15 + 0.04 * beat(phase, 2.0, 0.3)),
            paws: paws(phase, trot, 0.44, 0.08, TROT),
            ..wagging(phase, 1.0)
        }),
        clip(ClipKind::Run, 0.4, gallop, &|phase| Posture {
            rise: -0.05 + 0.035 * beat(phase, 1.0, 0.93),
            pitch: 0.13 * beat(phase, 1.0, 0.93),
            head: Vec3::X * 0.35,
            tail: Vec3::X * -0.7,
            paws: paws(phase, gallop, 0.25, 0.15, GALLOP),
            toppled: 0.0,
        }),
        clip(ClipKind::Turn, 0.5, 0.0, &|phase| Posture {
            paws: paws(phase, 0.0, 0.55, 0.05, TROT),
            ..wagging(phase, 1.0)
        }),
        clip(ClipKind::Talk, 1.2, 0.0, &|phase| Posture {
            head: Vec3::X * -0.45 * beat(phase, 2.0, 0.0).max(0.0),
            ..wagging(phase, 3.0)
        }),
        Clip {
            seat: Some(Seat { point: Vec3::ZERO, depth: 1.0 }),
            ..clip(ClipKind::Sit, 4.0, 0.0, &|phase| Posture { head: looking(phase), ..sitting(phase, 4.0) })
        },
        clip(ClipKind::Wave, 0.8, 0.0, &|phase| {
            let mut posture = sitting(phase, 1.0);
            posture.paws[2] = Vec3::new(0.0, 0.32 + 0.07 * beat(phase, 1.0, 0.0), 0.2);
            posture
        }),
        clip(ClipKind::Cheer, 0.6, 0.0, &|phase| {
            let up = 0.5 + 0.5 * beat(phase, 1.0, 0.25);
            let fore = Vec3::new(0.0, 0.45, 0.04) * up;
            Posture {
                rise: -0.05 * up,
                pitch: -0.65 * up,
                paws: [fore, Vec3::ZERO, fore, Vec3::ZERO],
                ..wagging(phase, 2.0)
            }
        }),
        once(ATTACK, ATTACKING, &|phase| Posture {
            pitch: -0.3 * swell(phase),
            head: Vec3::X * 0.5 * swell(phase),
            paws: [0.2, 0.0, 0.2, 0.0].map(|up| Vec3::new(0.0, up, up) * swell(phase)),
            ..Posture::default()
        }),
        once(HIT, FLINCHING, &|phase| crouching(swell(phase))),
        once("cower", 2.0, &|phase| crouching(1.4 + 0.03 * beat(phase, 10.0, 0.0))),
        once(DIE, Fall::FALLING as f32, &falling),
        once(GET_UP, Fall::GETTING_UP as f32, &|phase| falling(1.0 - phase)),
    ]
}
