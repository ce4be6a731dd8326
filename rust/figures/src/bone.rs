//! Where one bone is in one frame.

use glam::{Affine3A, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// A scale, then a turn and a move as a dual quaternion. Two of these blend along an arc, so a limb keeps
/// its length in a cross-fade, where blended matrices would shrink it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bone {
    pub real: Vec4,
    pub dual: Vec4,
    pub scale: Vec3,
}

impl Bone {
    /// Shear is dropped.
    pub fn new(transform: Affine3A) -> Self {
        const FLATTEST: f32 = 1e-12;
        let (scale, turn, shift) = match transform.matrix3.determinant().abs() > FLATTEST {
            true => transform.to_scale_rotation_translation(),
            false => (Vec3::ZERO, Quat::IDENTITY, transform.translation.into()),
        };
        let turn = turn.normalize();
        Self { real: turn.into(), dual: product(shift.extend(0.0), turn.into()) / 2.0, scale }
    }

    pub fn transform(&self) -> Affine3A {
        let length = self.real.length();
        let turn = Quat::from_vec4(self.real / length);
        let shift = 2.0 * product(self.dual / length, turn.conjugate().into()).truncate();
        Affine3A::from_scale_rotation_translation(self.scale, turn, shift)
    }

    /// The same transform, with the sign that blends the short way to `other`.
    pub fn nearest_to(self, other: &Self) -> Self {
        let sign = self.real.dot(other.real).signum();
        Self { real: self.real * sign, dual: self.dual * sign, ..self }
    }

    pub fn blend(&self, other: &Self, weight: f32) -> Self {
        let other = other.nearest_to(self);
        Self {
            real: self.real.lerp(other.real, weight),
            dual: self.dual.lerp(other.dual, weight),
            scale: self.scale.lerp(other.scale, weight),
        }
    }
}

pub fn transforms(pose: &[Bone]) -> Vec<Affine3A> {
    pose.iter().map(Bone::transform).collect()
}

/// The product of two quaternions of any length.
fn product(a: Vec4, b: Vec4) -> Vec4 {
    let (u, v) = (a.truncate(), b.truncate());
    (a.w * v + b.w * u + u.cross(v)).extend(a.w * b.w - u.dot(v))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limb_keeps_its_length_halfway_through_a_large_turn() {
        let shoulder = Vec3::new(0.1, 0.8, 0.0);
        let raised = Affine3A::from_translation(shoulder)
            * Affine3A::from_rotation_z(2.8)
            * Affine3A::from_translation(-shoulder);
        let halfway = Bone::new(Affine3A::IDENTITY).blend(&Bone::new(raised), 0.5).transform();
        let hand = halfway.transform_point3(shoulder - Vec3::Y * 0.4);
        assert!((hand.distance(shoulder) - 0.4).abs() < 1e-4 && hand.x > 0.45, "{hand}");
    }
}
