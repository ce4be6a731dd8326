//! Makes the clips that a model cannot do without, and measures how it sits.

use glam::{Affine3A, Quat, Vec3};

use super::footing::centre;
use crate::bone::{Bone, transforms};
use crate::clip::{Clip, ClipKind, Seat};
use crate::mesh::Vertex;
use crate::skeleton::{Limb, Skeleton};

/// Radians by which the thighs of someone who sits are raised.
const THIGHS: f32 = 1.45;
/// Heights round the hips within which the buttocks are.
const BUTTOCKS: Vec3 = Vec3::new(0.08, 0.14, 0.07);

/// Stands in the mean of `gait`.
pub fn idle(gait: &Clip) -> Clip {
    let mut mean = gait.frames[0].clone();
    for (count, frame) in (2..).zip(&gait.frames[1..]) {
        mean.iter_mut().zip(frame).for_each(|(mean, bone)| *mean = mean.blend(bone, 1.0 / count as f32));
    }
    Clip::sample(ClipKind::Idle.name(), 1.0, 1, |_| mean.clone())
}

/// `idle` with the thighs raised, and the shins hanging if they are bones of their own. None without two legs.
pub fn sit(idle: &Clip, skeleton: &Skeleton, body: &[Vertex]) -> Option<Clip> {
    let standing = transforms(&idle.frames[0]);
    let (hips, [left, right]) =
        (skeleton.hips?.posed(&standing), skeleton.feet?.map(|it| it.posed(&standing)));
    if (left - right).z.abs() > 0.3 {
        return None;
    }
    let is_leg = |bone: u16| matches!(skeleton.limb(bone), Limb::Leg(_));
    let middle_of = |bone: u16| {
        let mut own = body.iter().filter(|it| it.bones[0] == bone).map(|it| it.posed(&standing)).peekable();
        own.peek().is_some().then(|| centre(own))
    };
    let middles: Vec<_> = (0..standing.len() as u16).map(middle_of).collect();
    let joints = skeleton
        .joints
        .iter()
        .filter(|it| is_leg(it.mark.bone) && middles[usize::from(it.mark.bone)].is_some());
    let knee = joints.map(|it| it.mark.posed(&standing)).find(|it| (0.3..0.72).contains(&(it.y / hips.y)));
    let raise = Affine3A::from_translation(hips)
        * Affine3A::from_quat(Quat::from_rotation_x(-THIGHS))
        * Affine3A::from_translation(-hips);
    let leg = |bone: usize| match knee.filter(|knee| middles[bone].is_none_or(|it| it.y < knee.y)) {
        Some(knee) => Affine3A::from_translation(raise.transform_point3(knee) - knee) * standing[bone],
        None => raise * standing[bone],
    };
    let legs: Vec<_> =
        (0..standing.len()).map(|it| if is_leg(it as u16) { leg(it) } else { standing[it] }).collect();
    let down =
        Affine3A::from_translation(Vec3::NEG_Y * body.iter().map(|it| it.posed(&legs).y).fold(1.0, f32::min));
    let pose = |phase: f32| {
        let idling = transforms(&idle.pose(phase));
        let sway = Affine3A::from_translation(hips - skeleton.hips.map_or(hips, |it| it.posed(&idling)));
        let own = |bone: usize| if is_leg(bone as u16) { legs[bone] } else { sway * idling[bone] };
        (0..legs.len()).map(|bone| Bone::new(down * own(bone))).collect()
    };
    Some(Clip::sample(ClipKind::Sit.name(), idle.seconds, idle.frames.len() - 1, pose))
}

/// A model with no legs, or one that stays on them, rests on a seat as on the floor.
pub fn seat(clip: &Clip, skeleton: &Skeleton, body: &[Vertex]) -> Seat {
    let pose = transforms(&clip.frames[0]);
    let Some(hips) = skeleton.hips.map(|it| it.posed(&pose)) else {
        return Seat { point: Vec3::ZERO, depth: 1.0 };
    };
    let points = || body.iter().map(|it| it.posed(&pose));
    let under =
        points().filter(|it| (it - hips).abs().cmplt(BUTTOCKS).all()).map(|it| it.y).fold(hips.y, f32::min);
    let calves = points().filter(|it| it.y < under - BUTTOCKS.z).map(|it| it.z - hips.z).fold(1.0, f32::min);
    if calves < 0.0
        && skeleton
            .feet
            .is_some_and(|it| it.iter().all(|it| (it.posed(&pose) - hips).normalize_or_zero().y < -0.95))
    {
        return Seat { point: hips.with_y(0.0), depth: 1.0 };
    }
    Seat { point: hips.with_y(under), depth: calves.max(0.0) }
}
