//! Makes a character out of a user's model, which the engine has read into a [`Model`].

mod anatomy;
mod footing;
mod names;
mod root_motion;
mod stand_ins;
mod stature;

use glam::{Affine3A, Vec3};

use self::anatomy::Standing;
pub use self::names::{guess, match_clips};
use self::stature::Stature;
use crate::bone::{Bone, transforms};
use crate::character::{Character, Piece};
use crate::clip::{Clip, ClipKind};
use crate::look::MESH_TIERS;
use crate::mesh::{Mesh, Vertex};

pub const MOST_BONES: usize = 1024;
pub const MOST_PIECES: usize = 1024;
pub const MOST_TRIANGLES: usize = 500_000;
/// Steps in one clip.
pub const MOST_STEPS: usize = 160;
/// Triangles that the reduced meshes aim for.
pub const REDUCED_TRIANGLES: [usize; MESH_TIERS - 1] = [2500, 1200];
/// Vertices that stand for the whole mesh when it is measured.
const MOST_PROBES: usize = 20_000;
/// Heights by which a vertex may be off, as a bone's shear is dropped.
const SHEAR: f32 = 0.02;

/// One animation of a model.
pub struct SampledAnimation {
    /// The name of its clip, and its own.
    pub name: String,
    pub animation: String,
    pub seconds: f32,
    /// Every bone, at even steps from the start to the end.
    pub frames: Vec<Vec<Affine3A>>,
}

impl SampledAnimation {
    /// How many steps an animation of this length is sampled in.
    pub fn steps(seconds: f32) -> usize {
        ((seconds * 30.0) as usize).clamp(64, MOST_STEPS)
    }

    fn is(&self, kind: ClipKind) -> bool {
        self.name == kind.name()
    }

    fn is_gait(&self) -> bool {
        self.is(ClipKind::Walk) || self.is(ClipKind::Run)
    }
}

/// A node or a bone. It comes after its parent.
#[derive(Clone)]
pub struct ModelJoint {
    pub name: String,
    pub parent: Option<usize>,
    /// A bone that moves with it, and the joint as it lies in the mesh.
    pub bone: Option<(u16, Affine3A)>,
    /// Whether it carries only such things as a sword, which say nothing of height or steps.
    pub is_prop: bool,
}

/// In any scale, facing any way, with +Y up.
pub struct Model {
    /// With a surface for each of the pieces.
    pub mesh: Mesh,
    pub pieces: Vec<Piece>,
    pub joints: Vec<ModelJoint>,
    /// By bone.
    pub joint_of: Vec<usize>,
    pub animations: Vec<SampledAnimation>,
    /// The way that it seems to face, for when its steps do not tell.
    pub front: Vec3,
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
        let is_prop = |vertex: &&Vertex| self.joints[self.joint_of[usize::from(vertex.bones[0])]].is_prop;
        let shown = self.mesh.0.iter().zip(&self.pieces).filter(|it| it.1.is_shown && it.1.finish.is_seen);
        let vertices = shown.flat_map(|it| &it.0.vertices);
        let (all, props) = (vertices.clone().count(), vertices.clone().filter(is_prop).count());
        let body = vertices.filter(|vertex| !is_prop(vertex) || (all - props) * FEWEST < all);
        body.step_by(all.div_ceil(MOST_PROBES).max(1)).copied().collect()
    }

    /// Stands it on the origin, one unit tall and facing +Z, with its clips on the spot. Its reduced meshes and its
    /// pictures are left empty.
    pub fn fit(mut self) -> Result<Character, FitError> {
        let probes = self.probes();
        for animation in &mut self.animations {
            if !animation.frames.iter().flatten().all(Affine3A::is_finite) {
                return Err(FitError::Shapeless(animation.name.clone()));
            }
            let straightens = ClipKind::named(&animation.name).is_some();
            root_motion::keep_on_the_spot(&mut animation.frames, |pose| shape(&probes, pose), straightens);
        }
        let stature = Stature::of(&self, &probes)?;
        let to_look = stature.to_look(stature.feet, stature.front);
        let mut clips: Vec<_> = self.animations.iter().map(|it| stature.clip(it, &probes)).collect();
        let omissions = self.animations.iter().filter(|it| is_sheared(it, &probes, stature.height));
        let omissions =
            omissions.map(|it| format!("the shear of unevenly scaled bones in \"{}\"", it.animation));
        let omissions = omissions.collect();

        for vertex in self.mesh.0.iter_mut().flat_map(|surface| &mut surface.vertices) {
            vertex.position = to_look.transform_point3(vertex.position);
            vertex.normal = to_look.transform_vector3(vertex.normal).normalize_or(Vec3::Y);
        }
        self.joints.iter_mut().flat_map(|it| &mut it.bone).for_each(|it| it.1 = to_look * it.1);
        if Clip::named(&clips, ClipKind::Idle.name()).is_none() {
            clips.push(stand_ins::idle(&clips[ClipKind::Walk.among(&clips).start]));
        }
        let (body, idle) = (self.probes(), &clips[ClipKind::Idle.among(&clips).start]);
        let pose = transforms(&idle.frames[0]);
        let skeleton =
            Standing { joints: &self.joints, joint_of: &self.joint_of, pose: &pose, vertices: &body }
                .skeleton();
        if Clip::named(&clips, ClipKind::Sit.name()).is_none() {
            let sit = stand_ins::sit(idle, &skeleton, &body);
            clips.extend(sit);
        }
        for clip in ClipKind::Sit.among(&clips) {
            clips[clip].seat = Some(stand_ins::seat(&clips[clip], &skeleton, &body));
        }
        let meshes = [self.mesh, Mesh::default(), Mesh::default()];
        Ok(Character {
            meshes,
            pieces: self.pieces,
            clips,
            skeleton,
            pictures: Vec::new(),
            omissions,
            impostor: None,
        })
    }
}

fn shape(probes: &[Vertex], pose: &[Affine3A]) -> Vec<Vec3> {
    probes.iter().map(|vertex| vertex.posed(pose)).collect()
}

fn is_sheared(animation: &SampledAnimation, probes: &[Vertex], height: f32) -> bool {
    animation.frames.iter().step_by(16).any(|frame| {
        let kept: Vec<_> = frame.iter().map(|&bone| Bone::new(bone).transform()).collect();
        probes.iter().step_by(8).any(|it| it.posed(frame).distance(it.posed(&kept)) > SHEAR * height)
    })
}
