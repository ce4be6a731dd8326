//! Gives a character the clips of blows and falls that its model lacks. They are made of its idle and its sitting, and are
//! not stored.

use std::f32::consts::{FRAC_PI_2, PI};

use gentio_core::Fall;
use glam::{Affine3A, Quat, Vec3};

use crate::bone::{Bone, transforms};
use crate::character::Character;
use crate::clip::{ATTACK, Clip, ClipKind, DIE, GET_UP, HIT, MOST_CLIPS};
use crate::mesh::Vertex;

const STEPS: usize = 16;
/// Vertices that stand for the mesh.
const PROBES: usize = 600;
/// The share of those that may be under the floor when it lies, such as those of a cape or a sword.
const TRAILING: f32 = 0.04;

impl Character {
    pub fn with_falls(mut self) -> Self {
        let shown = self.meshes[0]
            .0
            .iter()
            .zip(&self.pieces)
            .filter(|it| it.1.is_shown)
            .flat_map(|it| &it.0.vertices);
        let probes = shown.clone().step_by(shown.count().div_ceil(PROBES).max(1)).copied().collect();
        let first = |kind: ClipKind| self.clips[kind.among(&self.clips).start].pose(0.0);
        let body =
            Body { character: &self, probes, idle: first(ClipKind::Idle), sitting: first(ClipKind::Sit) };
        let clip = |name: &str, seconds: f32, pictures: usize, pose: &dyn Fn(f32) -> Vec<Bone>| {
            Clip::named(&self.clips, name)
                .is_none()
                .then(|| Clip { pictures, ..Clip::sample(name, seconds, STEPS, pose) })
        };
        let own_fall = Clip::named(&self.clips, DIE).map(|it| &self.clips[it.start]);
        let falling = |phase: f32| own_fall.map_or_else(|| body.toppled(phase), |it| it.pose(phase));
        let swell = |phase: f32| (PI * phase.powf(0.7)).sin().powi(2);
        let added = [
            clip(DIE, Fall::FALLING as f32, 3, &falling),
            clip(GET_UP, Fall::GETTING_UP as f32, 3, &|phase| falling(1.0 - phase)),
            clip(ATTACK, 0.7, 2, &|phase| body.bent(0.0, 0.45 * swell(phase), 0.5 * swell(phase))),
            clip(HIT, 0.55, 1, &|phase| body.bent(0.0, -0.3 * swell(phase), -0.25 * swell(phase))),
            clip("cower", 2.0, 1, &|phase| body.bent(0.45, 0.75 + 0.02 * (8.0 * PI * phase).sin(), 0.0)),
        ];
        self.clips.extend(added.into_iter().flatten().take(MOST_CLIPS - self.clips.len()));
        self
    }
}

struct Body<'a> {
    character: &'a Character,
    probes: Vec<Vertex>,
    idle: Vec<Bone>,
    sitting: Vec<Bone>,
}

impl Body<'_> {
    /// This share of the way to sitting.
    fn crouched(&self, share: f32) -> Vec<Affine3A> {
        transforms(&Vec::from_iter(self.idle.iter().zip(&self.sitting).map(|(a, b)| a.blend(b, share))))
    }

    /// With what is above the hips pitched forward and turned, by radians. All of it is, by less, if it has no hips.
    fn bent(&self, crouch: f32, pitch: f32, yaw: f32) -> Vec<Bone> {
        let (skeleton, pose) = (&self.character.skeleton, self.crouched(crouch));
        let (pivot, share) = skeleton.hips.map_or((Vec3::ZERO, 0.4), |it| (it.posed(&pose), 1.0));
        let turn = Quat::from_rotation_y(share * yaw) * Quat::from_rotation_x(share * pitch);
        let bend = Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
        let bends = |bone: u16| skeleton.hips.is_none() || !skeleton.is_low(bone);
        let pose: Vec<_> =
            (0..).zip(pose).map(|(bone, it)| if bends(bone) { bend * it } else { it }).collect();
        if crouch > 0.0 { self.grounded(pose, 0.0) } else { pose.into_iter().map(Bone::new).collect() }
    }

    /// Falls on its back, or on its side if it goes on all fours.
    fn toppled(&self, phase: f32) -> Vec<Bone> {
        let standing = self.crouched(0.0);
        let is_long = self
            .character
            .skeleton
            .feet
            .is_some_and(|[a, b]| (a.posed(&standing) - b.posed(&standing)).z.abs() > 0.3);
        let share = (phase / 0.8).min(1.0).powf(1.6);
        let turn = Affine3A::from_axis_angle(if is_long { Vec3::Z } else { Vec3::NEG_X }, FRAC_PI_2 * share);
        let pose = self.crouched(0.55 * (PI * phase).sin().max(0.0));
        let centred = Affine3A::from_translation(-turn.transform_vector3(Vec3::Y * 0.5).with_y(0.0)) * turn;
        self.grounded(pose.into_iter().map(|it| centred * it).collect(), TRAILING * share)
    }

    /// On the floor, but for the share `under` of it.
    fn grounded(&self, pose: Vec<Affine3A>, under: f32) -> Vec<Bone> {
        let mut heights: Vec<_> = self.probes.iter().map(|it| it.posed(&pose).y).collect();
        heights.sort_by(f32::total_cmp);
        let lowest = heights.get((under * heights.len() as f32) as usize).copied().unwrap_or_default();
        pose.into_iter().map(|it| Bone::new(Affine3A::from_translation(Vec3::NEG_Y * lowest) * it)).collect()
    }
}
