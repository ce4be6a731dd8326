//! Blows, falls and climbs, each as a few postures that the body passes through.

use gentio_core::Fall;
use glam::Vec3;

use super::rig::{Arm, Foot, Posture};
use super::sculptor::ease;
use super::spec::BodySpec;
use crate::clip::{ATTACK, CLIMB, CLIMB_DOWN, Clip, DIE, GET_UP, HIT, JUMP};

/// Seconds.
pub const ATTACKING: f32 = 0.7;
pub const FLINCHING: f32 = 0.55;
const CLIMBING: f32 = 1.1;
const STEPS: usize = 32;

/// Each posture with its phase, from 0 to 1.
type Keys = Vec<(f32, Posture)>;

pub fn clips(spec: &BodySpec) -> Vec<Clip> {
    let clip = |name: &str, seconds: f32, pictures: usize, keys: Keys| Clip {
        pictures,
        ..Clip::sample(name, seconds, STEPS, |phase| between(&keys, phase).bones(spec))
    };
    let mut clips = vec![clip(ATTACK, ATTACKING, 2, attack(spec)), clip(HIT, FLINCHING, 1, hit(spec))];
    // Far off they look alike.
    clips.extend(
        (0..3).map(|manner| {
            clip(DIE, Fall::FALLING as f32, if manner == 0 { 3 } else { 0 }, die(spec, manner))
        }),
    );
    clips.push(clip(GET_UP, Fall::GETTING_UP as f32, 3, get_up(spec)));
    clips.extend([(CLIMB, 1.0), (CLIMB_DOWN, -1.0)].map(|(name, way)| Clip {
        pictures: 1,
        ..Clip::sample(name, CLIMBING, STEPS / 2, |phase| climbing(spec, way * phase).bones(spec))
    }));
    clips.push(Clip { pictures: 1, ..Clip::sample(JUMP, 1.0, 2, |_| leaping(spec).bones(spec)) });
    clips
}

/// It slows a little at each key, and comes to rest at the ends.
fn between(keys: &Keys, phase: f32) -> Posture {
    let next = keys.iter().position(|it| it.0 > phase).unwrap_or(keys.len() - 1);
    let [(from, a), (to, b)] = [keys[next - 1], keys[next]];
    let (even, eased) = ((phase - from) / (to - from), ease(from, to, phase));
    let is_at_an_end = next == 1 || next == keys.len() - 1;
    a.lerp(&b, if is_at_an_end { eased } else { even.midpoint(eased) })
}

/// A blow of the right fist, from behind a guard.
fn attack(spec: &BodySpec) -> Keys {
    let (rest, guard) = (Posture::standing(spec), Arm::pointing([0.25, -0.8, 0.55], [-0.3, 0.8, 0.7], 0.2));
    let braced = |turn: f32, lean: f32, right: Arm| {
        let mut it = rest;
        it.shift += Vec3::new(0.0, -0.025, 0.14 * lean);
        it.hips += Vec3::new(0.3 * lean, 0.35 * turn, 0.0);
        it.chest += Vec3::new(0.7 * lean, 0.65 * turn, 0.0);
        it.head += Vec3::new(-0.6 * lean, -0.9 * turn, 0.0);
        it.arms = [guard, right];
        it.feet[1] = Foot { splay: 0.3, ..Foot::planted(rest.feet[1].ankle, 0.5 * turn.max(0.0)) };
        it
    };
    let [drawn, thrown] = [
        Arm::pointing([0.6, -0.35, -0.75], [-0.1, 0.45, 1.0], 0.3),
        Arm::pointing([0.5, 0.28, 1.0], [0.42, 0.36, 1.0], 1.3),
    ];
    vec![
        (0.0, rest),
        (0.28, braced(-0.65, -0.05, drawn)),
        (0.46, braced(0.7, 0.32, thrown)),
        (0.58, braced(0.75, 0.34, thrown)),
        (1.0, rest),
    ]
}

fn hit(spec: &BodySpec) -> Keys {
    let rest = Posture::standing(spec);
    let reeling = |share: f32| {
        let mut it = rest;
        it.shift += Vec3::new(0.0, -0.02, -0.03) * share;
        it.chest += Vec3::new(-0.26, 0.3, 0.08) * share;
        it.head += Vec3::new(-0.15, 0.35, 0.12) * share;
        it.arms = [
            Arm::pointing([0.45, -0.8, 0.45], [-0.25, 0.7, 0.7], -0.5),
            Arm::pointing([0.5, -0.9, 0.2], [0.1, 0.25, 1.0], -0.3),
        ];
        it
    };
    vec![(0.0, rest), (0.22, reeling(1.0)), (0.5, reeling(0.55)), (1.0, rest)]
}

/// With the hips so high and pitched, and each ankle at an offset from under them.
fn lowered(
    spec: &BodySpec,
    [height, hips, chest, head]: [f32; 4],
    feet: [[f32; 4]; 2],
    arms: [Arm; 2],
) -> Posture {
    let ankle = spec.leg()[2];
    let foot = |[out, up, ahead, pitch]: [f32; 4]| Foot {
        ankle: ankle + Vec3::new(out, up, ahead * spec.hip),
        pitch,
        toes: 0.0,
        splay: 0.35,
    };
    Posture {
        shift: Vec3::Y * (height - spec.hip),
        hips: Vec3::X * hips,
        chest: Vec3::X * chest,
        head: Vec3::X * head,
        arms,
        feet: feet.map(foot),
    }
}

/// On the back, with the hips over the origin.
fn lying(spec: &BodySpec, manner: usize) -> Posture {
    let arm = |upper: [f32; 2], lower: [f32; 2]| {
        Arm::pointing([upper[0], upper[1], -0.17], [lower[0], lower[1], -0.03], -1.0)
    };
    let [straight, bent] = [[0.04, 0.0, 0.9, -1.15], [0.03, 0.0, 0.62, -0.25]];
    let (arms, feet, turn) = match manner {
        0 => (
            [arm([0.8, -0.6], [0.55, -0.8]), arm([1.0, -0.15], [0.35, 0.9])],
            [straight, [0.08, 0.0, 0.87, -1.0]],
            0.7,
        ),
        1 => (
            [arm([0.9, 0.35], [0.1, 1.0]), Arm::pointing([0.45, -1.0, -0.1], [-0.9, -0.3, 0.6], 0.6)],
            [bent, straight],
            -0.8,
        ),
        _ => ([arm([0.45, -1.0], [0.3, -1.0]), arm([1.0, -0.4], [1.0, -0.1])], [straight, bent], 0.3),
    };
    let mut it = lowered(spec, [spec.seat[1] + 0.008, -1.53, -0.02, -0.04], feet, arms);
    it.head.y = turn;
    it
}

fn die(spec: &BodySpec, manner: usize) -> Keys {
    let flung = |up: f32| {
        [
            Arm::pointing([0.6, up, 0.8], [0.3, up + 0.5, 0.9], -0.4),
            Arm::pointing([0.8, up - 0.2, 0.6], [0.4, up + 0.2, 1.0], -0.2),
        ]
    };
    let reeling = lowered(
        spec,
        [0.9 * spec.hip, -0.22, -0.12, 0.15],
        [[0.01, 0.0, 0.1, 0.0], [0.02, 0.02, 0.22, -0.3]],
        flung(-0.5),
    );
    let dropping = lowered(
        spec,
        [0.42 * spec.hip, -0.85, 0.2, 0.3],
        [[0.02, 0.0, 0.55, -0.4], [0.04, 0.07, 0.7, -0.7]],
        flung(-0.1),
    );
    let mut landing = lying(spec, manner);
    (landing.chest.x, landing.head) = (0.12, Vec3::new(0.3, 0.3 * landing.head.y, 0.0));
    landing.feet.iter_mut().for_each(|foot| foot.ankle += Vec3::new(0.0, 0.1, -0.03));
    landing.arms = landing.arms.map(|it| Arm { lower: it.lower + Vec3::Z * 0.8, ..it });
    vec![
        (0.0, Posture::standing(spec)),
        (0.22, reeling),
        (0.48, dropping),
        (0.7, landing),
        (1.0, lying(spec, manner)),
    ]
}

fn get_up(spec: &BodySpec) -> Keys {
    let propped = [Arm::pointing([0.35, -0.85, -0.55], [0.25, -1.0, -0.3], 0.0); 2];
    let sitting = lowered(
        spec,
        [spec.seat[1] + 0.02, -0.65, 0.5, 0.2],
        [[0.03, 0.0, 0.45, 0.0], [0.04, 0.0, 0.55, 0.0]],
        propped,
    );
    let reaching = [
        Arm::pointing([0.3, -0.6, 0.8], [-0.1, -0.4, 1.0], 0.5),
        Arm::pointing([0.4, -0.9, 0.3], [0.2, -0.8, 0.5], 0.3),
    ];
    let mut crouching = lowered(
        spec,
        [0.48 * spec.hip, 0.4, 0.45, -0.45],
        [[0.03, 0.0, 0.05, 0.0], [0.03, 0.0, 0.1, 0.0]],
        reaching,
    );
    crouching.shift.z = -0.07;
    vec![(0.0, lying(spec, 0)), (0.3, sitting), (0.62, crouching), (1.0, Posture::standing(spec))]
}

/// Each foot rises with the other side's hand.
fn climbing(spec: &BodySpec, phase: f32) -> Posture {
    let up = [0.0, 0.5].map(|lag| 0.5 + 0.5 * (std::f32::consts::TAU * (phase + lag)).sin());
    let arm = |up: f32| Arm::pointing([0.3, 1.1 * up - 0.6, 0.8], [-0.1, 0.6 + 0.6 * up, 0.5], 0.2);
    let foot = |up: f32| [0.0, (0.04 + 0.38 * up) * spec.hip, 0.18 + 0.08 * up, 0.1];
    lowered(spec, [0.97 * spec.hip, 0.08, 0.04, -0.35], up.map(foot), [arm(up[1]), arm(up[0])])
}

/// In the air.
fn leaping(spec: &BodySpec) -> Posture {
    let arms = [
        Arm::pointing([0.7, -0.5, -0.4], [0.5, -0.3, 0.6], 0.0),
        Arm::pointing([0.5, -0.2, 0.8], [0.2, 0.6, 0.8], 0.0),
    ];
    lowered(
        spec,
        [0.95 * spec.hip, 0.2, 0.1, -0.1],
        [[0.0, 0.3 * spec.hip, 0.35, -0.1], [0.0, 0.3 * spec.hip, -0.35, 0.8]],
        arms,
    )
}
