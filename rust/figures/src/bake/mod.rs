//! Makes a look out of a user's model, which the engine has read into a [`Model`].

mod footing;
mod names;

use gentio_core::RUN_SPEED;
use glam::{Affine3A, Quat, Vec3};

use self::footing::Footsteps;
pub use self::names::{is_held, match_clips, side_of};
use crate::bone::Bone;
use crate::clip::{Clip, ClipKind};
use crate::impostor::{Impostor, Picture};
use crate::look::{Look, MESH_TIERS};
use crate::mesh::{Finish, Mesh, Vertex};

pub const MOST_BONES: usize = 1024;
pub const MOST_FINISHES: usize = 64;
pub const MOST_TRIANGLES: usize = 500_000;
/// Steps in one clip.
pub const MOST_STEPS: usize = 160;
/// Triangles that the reduced meshes aim for.
pub const REDUCED_TRIANGLES: [usize; MESH_TIERS - 1] = [2500, 1200];
/// Heights that a loop covers, as far as its feet leave that open.
const WALKING_STRIDE: f32 = 0.75;
const RUNNING_STRIDE: f32 = 1.4;
/// Vertices that stand for the whole mesh when it is measured.
const MOST_PROBES: usize = 20_000;

/// One animation of a model.
pub struct SampledAnimation {
    /// The name of its clip.
    pub name: String,
    pub seconds: f32,
    /// Every bone, at even steps from the start to the end.
    pub frames: Vec<Vec<Affine3A>>,
}

impl SampledAnimation {
    /// How many steps an animation of this length is sampled in.
    pub fn steps(seconds: f32) -> usize {
        ((seconds * 30.0) as usize).clamp(64, MOST_STEPS)
    }
}

/// In any scale, facing any way, with +Y up.
pub struct Model {
    pub mesh: Mesh,
    pub finishes: Vec<Finish>,
    pub animations: Vec<SampledAnimation>,
    /// The way that it seems to face, for when its steps do not tell.
    pub front: Vec3,
    /// By bone, whether it carries only such things as a sword, which say nothing of height or steps.
    pub is_prop: Vec<bool>,
}

/// A model in the space of a look, which lacks only its reduced meshes and its impostor.
pub struct Fitted {
    pub mesh: Mesh,
    finishes: Vec<Finish>,
    clips: Vec<Clip>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    #[error(
        "it has no height, or is not finite, in the clip \"{0}\". Check that animation and the model's scale"
    )]
    Shapeless(String),
    #[error("it has no animation. Import it with one for walking")]
    Still,
}

impl Model {
    /// Vertices that stand for its body.
    fn probes(&self) -> Vec<Vertex> {
        /// One vertex in this many has to be left, or the props are the body.
        const FEWEST: usize = 8;
        let is_prop = |vertex: &&Vertex| self.is_prop[usize::from(vertex.bones[0])];
        let (all, props) = (self.mesh.vertices().count(), self.mesh.vertices().filter(is_prop).count());
        let body = self.mesh.vertices().filter(|vertex| !is_prop(vertex) || (all - props) * FEWEST < all);
        body.step_by(all.div_ceil(MOST_PROBES).max(1)).copied().collect()
    }

    /// Stands it on the origin, one unit tall and facing +Z, with its clips on the spot.
    pub fn fit(mut self) -> Result<Fitted, FitError> {
        let probes = self.probes();
        let shape = |pose: &[Affine3A]| probes.iter().map(|vertex| vertex.posed(pose)).collect::<Vec<_>>();
        for animation in &mut self.animations {
            if !animation.frames.iter().flatten().all(Affine3A::is_finite) {
                return Err(FitError::Shapeless(animation.name.clone()));
            }
            footing::keep_on_the_spot(&mut animation.frames, shape);
        }

        let named = |kind: ClipKind| self.animations.iter().find(|animation| animation.name == kind.name());
        let upright = named(ClipKind::Idle)
            .or(named(ClipKind::Walk))
            .or(self.animations.first())
            .ok_or(FitError::Still)?;
        let (feet, height) = footing::stature(upright.frames[1..].iter().map(|frame| shape(frame)))
            .ok_or_else(|| FitError::Shapeless(upright.name.clone()))?;
        let footsteps = |animation: &SampledAnimation| Footsteps::of(&animation.frames, shape, height);
        let front = named(ClipKind::Walk)
            .or(named(ClipKind::Run))
            .map_or(self.front, |animation| footsteps(animation).front(self.front));
        let to_look = Affine3A::from_scale(Vec3::splat(1.0 / height))
            * Affine3A::from_quat(Quat::from_rotation_y(-front.x.atan2(front.z)))
            * Affine3A::from_translation(-feet);

        let from_look = to_look.inverse();
        let clip = |animation: &SampledAnimation| {
            let steps = animation.frames.len() - 1;
            let bones = |phase: f32| {
                let frame = &animation.frames[(phase * steps as f32).round() as usize];
                frame.iter().map(|bone| Bone::new(to_look * *bone * from_look)).collect()
            };
            let timed = Clip::sample(&animation.name, animation.seconds, steps, bones);
            let usual_stride = match ClipKind::named(&animation.name) {
                Some(ClipKind::Walk) => WALKING_STRIDE,
                Some(ClipKind::Run) => RUNNING_STRIDE,
                _ => return timed,
            };
            // Phase will follow the ground, so frames are laid out by the ground that they cover.
            let pace = footsteps(animation).pace(front, usual_stride);
            let by_ground = Clip::sample(&animation.name, animation.seconds, steps, |part| {
                timed.pose(pace.phase_at(part))
            });
            Clip { stride: pace.stride, ..by_ground }
        };
        let clips = self.animations.iter().map(clip).collect();
        for vertex in self.mesh.0.iter_mut().flat_map(|surface| &mut surface.vertices) {
            vertex.position = to_look.transform_point3(vertex.position);
            vertex.normal = to_look.transform_vector3(vertex.normal).normalize_or(Vec3::Y);
        }
        Ok(Fitted { mesh: self.mesh, finishes: self.finishes, clips })
    }
}

impl Fitted {
    /// `textures` are those that the finishes name.
    pub fn finish(mut self, [middle, coarse]: [Mesh; MESH_TIERS - 1], textures: &[Option<Picture>]) -> Look {
        let kinds = names::borrow(&mut self.clips);
        let impostor = Impostor::draw(&middle, &self.finishes, textures, &self.clips);
        Look {
            meshes: [self.mesh, middle, coarse],
            finishes: self.finishes,
            clips: self.clips,
            kinds,
            impostor,
            palette: Vec::new(),
            head: Vec3::ZERO,
            run_speed: RUN_SPEED,
        }
    }
}
