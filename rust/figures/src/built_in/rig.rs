//! Turns a person's posture into bones.

use glam::{Affine3A, Quat, Vec3};

use super::limb::{about, angles, carrying, reach};
use super::spec::{BALL, BodySpec, HEEL, bones};
use crate::bone::Bone;
use crate::skeleton::{Joint, Limb, Mark, Skeleton};

/// For the left arm; the right one is its mirror image.
#[derive(Clone, Copy)]
pub struct Arm {
    /// The ways that the upper arm and the forearm point, relative to the chest.
    pub upper: Vec3,
    pub lower: Vec3,
    /// Radians by which the forearm turns the palm to the back.
    pub twist: f32,
}

impl Arm {
    /// Hangs `forward` radians from straight down, with the elbow bent by `bend`.
    pub fn hanging(forward: f32, bend: f32) -> Self {
        let way = |out: f32, angle: f32| Vec3::new(out, -angle.cos(), angle.sin());
        Self { upper: way(0.17, forward), lower: way(0.13 - 0.2 * bend, forward + bend), twist: 0.25 }
    }

    /// Has its wrist at `wrist`, as that lies on the chest at rest, and its elbow towards `elbow`.
    pub fn reaching(spec: &BodySpec, wrist: Vec3, elbow: [f32; 3], twist: f32) -> Self {
        let joints = spec.arm();
        let ([upper, _], wrist) = reach(joints, joints[0], wrist, elbow.into());
        let elbow = upper.transform_point3(joints[1]);
        Self { upper: elbow - joints[0], lower: wrist - elbow, twist }
    }

    pub fn pointing(upper: [f32; 3], lower: [f32; 3], twist: f32) -> Self {
        Self { upper: upper.into(), lower: lower.into(), twist }
    }
}

#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: Vec3,
    /// Radians by which the heel is raised, and the toes are bent back.
    pub pitch: f32,
    pub toes: f32,
    /// Radians by which it points out.
    pub splay: f32,
}

impl Foot {
    /// A foot whose ankle would be at `ankle` if it lay flat, rolled onto its heel or its ball.
    pub fn planted(ankle: Vec3, pitch: f32) -> Self {
        let pivot = Vec3::new(ankle.x, 0.0, ankle.z + if pitch > 0.0 { BALL } else { -HEEL });
        let ankle = pivot + Quat::from_rotation_x(pitch) * (ankle - pivot);
        Self { ankle, pitch, toes: pitch.max(0.0), splay: 0.0 }
    }
}

/// Angles are pitch, yaw and roll, each on top of the part below.
#[derive(Clone, Copy)]
pub struct Posture {
    pub shift: Vec3,
    pub hips: Vec3,
    pub chest: Vec3,
    pub head: Vec3,
    /// Left and right. The right foot, like the right arm, is given as if it were the left.
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

impl Posture {
    pub fn standing(spec: &BodySpec) -> Self {
        let (ankle, stoop) = (spec.leg()[2], spec.stoop);
        Self {
            shift: Vec3::new(0.0, -0.002 - 0.02 * stoop, -0.06 * stoop),
            hips: Vec3::X * 0.15 * stoop,
            chest: Vec3::X * 0.85 * stoop,
            head: Vec3::X * -0.8 * stoop,
            arms: [Arm::hanging(0.7 * stoop - 0.06, 0.26 + 0.5 * stoop); 2],
            feet: [Foot { splay: 0.12, ..Foot::planted(ankle + Vec3::X * 0.006, 0.0) }; 2],
        }
    }

    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let mix = |a: f32, b: f32| a + (b - a) * share;
        let arm = |a: Arm, b: Arm| Arm {
            upper: a.upper.normalize().lerp(b.upper.normalize(), share),
            lower: a.lower.normalize().lerp(b.lower.normalize(), share),
            twist: mix(a.twist, b.twist),
        };
        let foot = |a: Foot, b: Foot| Foot {
            ankle: a.ankle.lerp(b.ankle, share),
            pitch: mix(a.pitch, b.pitch),
            toes: mix(a.toes, b.toes),
            splay: mix(a.splay, b.splay),
        };
        Self {
            shift: self.shift.lerp(other.shift, share),
            hips: self.hips.lerp(other.hips, share),
            chest: self.chest.lerp(other.chest, share),
            head: self.head.lerp(other.head, share),
            arms: [0, 1].map(|side| arm(self.arms[side], other.arms[side])),
            feet: [0, 1].map(|side| foot(self.feet[side], other.feet[side])),
        }
    }

    pub fn bones(&self, spec: &BodySpec) -> Vec<Bone> {
        let turn = |by: Vec3| angles(by.x, by.y, by.z);
        let hips = Affine3A::from_translation(self.shift) * about(Vec3::Y * spec.hip, turn(self.hips));
        let chest = hips * about(Vec3::Y * spec.trunk(0.35), turn(self.chest));
        let head = chest * about(Vec3::Y * (spec.collar() + 0.015), turn(self.head));
        let mut all = Vec::with_capacity(bones::COUNT);
        all.extend([hips, chest, head]);
        for (side, mirror) in
            [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)].map(Affine3A::from_scale).into_iter().enumerate()
        {
            let arm = arm(spec, &self.arms[side]).map(|bone| chest * mirror * bone * mirror);
            let leg = leg(spec, mirror * hips * mirror, &self.feet[side]).map(|bone| mirror * bone * mirror);
            all.extend(arm.into_iter().chain(leg));
        }
        all.into_iter().map(Bone::new).collect()
    }
}

/// The joints have the names of Godot's humanoid profile. A hand's is in its grip, with +Y along the thumb.
pub fn skeleton(spec: &BodySpec) -> Skeleton {
    use bones::*;
    let mark = |bone: usize, point: Vec3| Mark { bone: bone as u16, point };
    let joint = |name: &str, mark: Mark| Joint { name: name.into(), mark, turn: Quat::IDENTITY };
    let (hips, neck) = (mark(HIPS, Vec3::Y * spec.hip), mark(HEAD, Vec3::Y * (spec.collar() + 0.015)));
    let mut joints = vec![
        joint("Hips", hips),
        joint("Chest", mark(CHEST, Vec3::Y * spec.trunk(0.66))),
        joint("Head", mark(HEAD, spec.head_centre())),
    ];
    let ([shoulder, elbow, wrist], [hip, knee, ankle]) = (spec.arm(), spec.leg());
    let grip = wrist + (wrist - shoulder).normalize() * 0.045 - Vec3::X * 0.014;
    let sides = [("Left", 0, 1.0), ("Right", SIDE, -1.0)];
    for (side, first, x) in sides {
        let names = ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"];
        for (bone, (name, point)) in
            (ARM..).zip(names.into_iter().zip([shoulder, elbow, grip, hip, knee, ankle]))
        {
            let turn = Quat::from_rotation_x(if bone == HAND { std::f32::consts::FRAC_PI_2 } else { 0.0 });
            joints.push(Joint {
                turn,
                ..joint(&format!("{side}{name}"), mark(first + bone, point.with_x(x * point.x)))
            });
        }
    }
    let side = |foot: u8| [[Limb::Upper; 3].as_slice(), &[Limb::Leg(foot); 4]].concat();
    Skeleton {
        joints,
        limbs: [vec![Limb::Hips, Limb::Upper, Limb::Head], side(0), side(1)].concat(),
        neck: Some((neck, Vec3::Z)),
        hips: Some(hips),
        feet: Some(
            sides.map(|(_, first, x)| mark(first + FOOT, Vec3::new(x * ankle.x, 0.0, (BALL - HEEL) / 2.0))),
        ),
    }
}

fn arm(spec: &BodySpec, arm: &Arm) -> [Affine3A; 3] {
    let [shoulder, elbow, wrist] = spec.arm();
    let rest = (wrist - shoulder).normalize();
    let raise = Quat::from_rotation_arc(rest, arm.upper.normalize());
    let bend = Quat::from_rotation_arc(rest, raise.inverse() * arm.lower.normalize());
    // Half of the twist goes to the forearm and half to the wrist, so that neither is wrung thin.
    let twist = Quat::from_axis_angle(rest, arm.twist / 2.0);
    let upper = about(shoulder, raise);
    let lower = upper * about(elbow, bend * twist);
    [upper, lower, lower * about(wrist, twist)]
}

fn leg(spec: &BodySpec, hips: Affine3A, foot: &Foot) -> [Affine3A; 4] {
    let joints = spec.leg();
    let knees_way = Vec3::new(0.5 * foot.splay, 0.3, 1.0);
    let ([thigh, shin], ankle) = reach(joints, hips.transform_point3(joints[0]), foot.ankle, knees_way);
    let sole = carrying(joints[2], ankle, angles(foot.pitch, foot.splay, 0.0));
    let toes = sole * about(Vec3::new(joints[2].x, 0.0, BALL), Quat::from_rotation_x(-foot.toes));
    [thigh, shin, sole, toes]
}
