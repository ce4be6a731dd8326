//! Measures how a model stands, and brings each of its animations there.

use glam::{Affine3A, Quat, Vec3};

use super::footing::{self, Footsteps, centre};
use super::root_motion::{mean_shape, turn_between};
use super::{FitError, Model, SampledAnimation, shape};
use crate::bone::Bone;
use crate::clip::{ACTIONS, Clip, ClipKind};
use crate::mesh::Vertex;

/// Heights that a loop covers, as far as its feet leave that open.
const WALKING_STRIDE: f32 = 0.75;
const RUNNING_STRIDE: f32 = 1.4;
/// Heights from where the model stands idle, past which a gait and any other clip is brought back there.
const ASTRAY: [f32; 2] = [0.12, 0.4];

/// How a model stands idle, in its own space.
pub struct Stature {
    pub feet: Vec3,
    pub height: f32,
    pub front: Vec3,
    /// The level way from its feet to its middle, and the front of its first gait.
    middle: Vec3,
    walking_front: Vec3,
}

impl Stature {
    pub fn of(model: &Model, probes: &[Vertex]) -> Result<Self, FitError> {
        /// Radians by which a gait is clearly turned from the idle, and by which it is if the mesh's own pose agrees.
        const TURNED: [f32; 2] = [0.8, 0.15];
        let shape = |pose: &[Affine3A]| shape(probes, pose);
        let named = |kind: ClipKind| model.animations.iter().find(|it| it.is(kind));
        let gait = named(ClipKind::Walk)
            .or(named(ClipKind::Run))
            .or(model.animations.first())
            .ok_or(FitError::Still)?;
        let upright = named(ClipKind::Idle).unwrap_or(gait);
        let (feet, height) = footing::stature(upright.frames[1..].iter().map(|frame| shape(frame)))
            .ok_or_else(|| FitError::Shapeless(upright.name.clone()))?;
        let [walking, standing] = [gait, upright].map(|it| mean_shape(&it.frames, shape));
        let unposed: Vec<_> = probes.iter().map(|it| it.position).collect();
        let [by_idle, by_mesh] = [&standing, &unposed].map(|it| turn_between(it, &walking).0);
        let is_turned = by_idle.abs() > TURNED[usize::from((by_idle - by_mesh).abs() < TURNED[1])];
        let turn = Quat::from_rotation_y(if is_turned { by_idle } else { 0.0 });
        let walking_front = Footsteps::of(&gait.frames, shape, height).front(turn * model.front);
        let middle = (centre(standing.into_iter()) - feet).with_y(0.0);
        Ok(Self { feet, height, front: turn.inverse() * walking_front, middle, walking_front })
    }

    /// For a clip that has its `feet` there, and faces along `front`.
    pub fn to_look(&self, feet: Vec3, front: Vec3) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(1.0 / self.height))
            * Affine3A::from_quat(Quat::from_rotation_y(-front.x.atan2(front.z)))
            * Affine3A::from_translation(-feet)
    }

    pub fn clip(&self, sampled: &SampledAnimation, probes: &[Vertex]) -> Clip {
        let SampledAnimation { name, animation, seconds, frames } = sampled;
        let (steps, shape) = (frames.len() - 1, |pose: &[Affine3A]| shape(probes, pose));
        let is_own = ClipKind::named(name).is_none();
        let footsteps = (sampled.is_gait() || is_own && !ACTIONS.contains(&name.as_str()))
            .then(|| Footsteps::of(frames, shape, self.height));
        let front =
            footsteps.as_ref().filter(|_| !is_own).map_or(self.front, |it| it.front(self.walking_front));
        let footsteps = footsteps.filter(|it| !is_own || it.travels(front));

        let middle = Quat::from_rotation_arc(self.front, front) * self.middle;
        let under = centre(mean_shape(frames, shape).into_iter()).with_y(self.feet.y) - middle;
        let is_astray = under.distance(self.feet) > ASTRAY[usize::from(footsteps.is_none())] * self.height;
        let to_look = self.to_look(if is_astray { under } else { self.feet }, front);
        let from_look = self.to_look(self.feet, self.front).inverse();
        let bones = |phase: f32| {
            let frame = &frames[(phase * steps as f32).round() as usize];
            frame.iter().map(|bone| Bone::new(to_look * *bone * from_look)).collect()
        };
        let timed = Clip { animation: animation.clone(), ..Clip::sample(name, *seconds, steps, bones) };
        let usual = if sampled.is(ClipKind::Run) { RUNNING_STRIDE } else { WALKING_STRIDE };
        let Some(pace) = footsteps.map(|it| it.pace(front, usual)) else { return timed };
        if is_own {
            // It may be played by the clock too.
            let timing = (0..=steps).map(|step| pace.phase_at(step as f32 / steps as f32)).collect();
            return Clip { stride: pace.stride, timing, pictures: ClipKind::Walk.pictures(), ..timed };
        }
        // Phase will follow the ground, so frames are laid out by the ground that they cover.
        let by_ground = Clip::sample(name, *seconds, steps, |part| timed.pose(pace.phase_at(part)));
        Clip { stride: pace.stride, animation: timed.animation, ..by_ground }
    }
}
