//! A bone that takes its pose from one of another skeleton, as under a `RetargetModifier3D`.

use glam::{Affine3A, Mat3A};
use godot::classes::{RetargetModifier3D, Skeleton3D};
use godot::prelude::*;

use crate::convert;

/// The modifier above a skeleton, and the skeleton that it reads.
pub struct Retargeting {
    modifier: Gd<RetargetModifier3D>,
    pub source: Gd<Skeleton3D>,
}

pub struct Retarget {
    /// The rests of the source's bone and of this one: relative to their parents, and those parents in their skeletons.
    rests: [Affine3A; 2],
    parents: [Mat3A; 2],
    motion_scale: f32,
    /// Whether it takes the scale, the rotation and the position.
    takes: [bool; 3],
    pub is_global: bool,
}

impl Retargeting {
    pub fn of(target: &Gd<Skeleton3D>) -> Option<Self> {
        let modifier =
            target.get_parent()?.try_cast::<RetargetModifier3D>().ok().filter(|it| it.is_active())?;
        Some(Self { source: modifier.get_parent()?.try_cast().ok()?, modifier })
    }

    /// With the source's bone, if the profile has this one.
    pub fn bone(&self, target: &Gd<Skeleton3D>, bone: i32) -> Option<(i32, Retarget)> {
        let (name, modifier) = (target.get_bone_name(bone).to_string(), &self.modifier);
        let from = Some(self.source.find_bone(&name)).filter(|&it| it >= 0)?;
        let both = [(&self.source, from), (target, bone)];
        let parent = |(skeleton, bone): (&Gd<Skeleton3D>, i32)| match skeleton.get_bone_parent(bone) {
            ..0 => Mat3A::IDENTITY,
            parent => convert::affine(skeleton.get_bone_global_rest(parent)).matrix3,
        };
        let retarget = Retarget {
            rests: both.map(|(skeleton, bone)| convert::affine(skeleton.get_bone_rest(bone))),
            parents: both.map(parent),
            motion_scale: target.get_motion_scale() / self.source.get_motion_scale(),
            takes: [
                modifier.is_scale_enabled(),
                modifier.is_rotation_enabled(),
                modifier.is_position_enabled(),
            ],
            is_global: modifier.is_using_global_pose(),
        };
        (modifier.get_profile()?.find_bone(&name) >= 0).then_some((from, retarget))
    }
}

impl Retarget {
    /// Its pose in its skeleton, given the source's in that one's. Both are turned alike from their rests.
    pub fn global(&self, source: Affine3A) -> Affine3A {
        let [from, to] = [0, 1].map(|it| self.parents[it] * self.rests[it].matrix3);
        Affine3A { matrix3: source.matrix3 * from.inverse() * to, ..source }
    }

    /// The same relative to its parent, where it would have the pose `own`.
    pub fn local(&self, source: Affine3A, own: Affine3A) -> Affine3A {
        let across = self.parents[1].inverse() * self.parents[0];
        let moved = across * (source.translation - self.rests[0].translation) * self.motion_scale;
        let taken = Affine3A {
            matrix3: across * self.global(source).matrix3,
            translation: self.rests[1].translation + moved,
        };
        let both = [own, taken].map(|it| it.to_scale_rotation_translation());
        let [scale, rotation, position] = self.takes.map(|takes| both[usize::from(takes)]);
        Affine3A::from_scale_rotation_translation(scale.0, rotation.1, position.2)
    }
}
