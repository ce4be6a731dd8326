//! The functions that each system's own library rounds in its own way. These give the same bits everywhere, and
//! `clippy.toml` forbids the others.

use glam::{Vec2, Vec4};
pub(crate) use libm::{expf as exp, powf as power};

/// The unit vector at `angle` radians.
pub(crate) fn unit_at(angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine)
}

/// Each instruction set adds the four products in an order of its own.
#[inline]
pub(crate) fn dot(a: Vec4, b: Vec4) -> f32 {
    let products = a * b;
    (products.x + products.z) + (products.y + products.w)
}
