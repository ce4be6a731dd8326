//! A look's joints by name, and which of its bones are the head and the legs.

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::bone::transforms;
use crate::clip::Clip;
use crate::mesh::Vertex;
use crate::words::plain_bone_name;

/// The share of the head's turn that the neck makes.
const NECK: f32 = 0.45;
/// The height up to which a leg goes with its foot.
const ANKLE: f32 = 0.06;

/// A point that a bone carries, as it lies in the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub bone: u16,
    pub point: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub name: String,
    pub mark: Mark,
    pub turn: Quat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limb {
    /// What the legs hang on.
    Hips,
    /// With the number of its foot.
    Leg(u8),
    #[default]
    Upper,
    Neck,
    Head,
}

/// What is not known of a model is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    /// By bone.
    pub limbs: Vec<Limb>,
    /// What the head turns about, and the way in the mesh that it looks.
    pub neck: Option<(Mark, Vec3)>,
    /// Between the tops of the legs.
    pub hips: Option<Mark>,
    /// The soles: left and right, or fore and hind.
    pub feet: Option<[Mark; 2]>,
}

impl Limb {
    /// The share that it makes of the head's turn.
    pub fn gaze(self) -> f32 {
        match self {
            Self::Head => 1.0,
            Self::Neck => NECK,
            Self::Hips | Self::Leg(_) | Self::Upper => 0.0,
        }
    }
}

impl Mark {
    pub fn posed(&self, pose: &[Affine3A]) -> Vec3 {
        pose[usize::from(self.bone)].transform_point3(self.point)
    }
}

impl Skeleton {
    /// By its own name, or else by one that means the same.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|it| it.name.eq_ignore_ascii_case(name)).or_else(|| {
            let plain = plain_bone_name(name);
            self.joints.iter().position(|it| !plain.is_empty() && plain_bone_name(&it.name) == plain)
        })
    }

    pub fn limb(&self, bone: u16) -> Limb {
        self.limbs.get(usize::from(bone)).copied().unwrap_or_default()
    }

    /// Whether it goes on with the first clip, where a second is played over that.
    pub fn is_low(&self, bone: u16) -> bool {
        self.hips.is_none() || matches!(self.limb(bone), Limb::Hips | Limb::Leg(_))
    }

    /// The share that `vertex` makes of the head's turn, and of the lift of the first foot or, below 0, the second.
    pub fn shares(&self, vertex: &Vertex, standing: &[Affine3A]) -> Vec2 {
        let of_bone = |(bone, weight): (u16, f32)| {
            let side =
                if let Limb::Leg(foot) = self.limb(bone) { [1.0, -1.0][usize::from(foot > 0)] } else { 0.0 };
            Vec2::new(self.limb(bone).gaze(), side) * weight
        };
        let shares: Vec2 = vertex.bones.into_iter().zip(vertex.weights).map(of_bone).sum();
        shares.with_y(if shares.y == 0.0 {
            0.0
        } else {
            shares.y * self.down_the_leg(vertex.posed(standing), standing)
        })
    }

    /// The second of those for a point of a leg.
    pub fn lift_share(&self, mark: Mark, idle: &Clip) -> f32 {
        let standing = transforms(&idle.frames[0]);
        self.down_the_leg(mark.posed(&standing), &standing)
    }

    fn down_the_leg(&self, point: Vec3, standing: &[Affine3A]) -> f32 {
        let top = self.hips.map_or(0.0, |it| it.posed(standing).y);
        ((top - point.y) / (top - ANKLE).max(ANKLE)).clamp(0.0, 1.0)
    }
}
