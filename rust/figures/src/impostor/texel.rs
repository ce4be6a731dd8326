//! The 32 bits of an impostor's texel, from the lowest: 15 of colour, one for a glow, nine of normal and seven of paint.
//!
//! Where optional parts are in front, the texel has the last paint, and its other bits say where in the atlas a list of
//! texels begins. That runs from front to back, and the first that is worn or empty shows.

use glam::{Vec2, Vec3};

use crate::paint::MOST_PAINTS;

pub const EMPTY: u32 = 0;
const PAINT_SHIFT: u32 = 25;
/// In one list, before its last. The shader has the same number.
pub const MOST_LAYERS: usize = 15;

/// `color` is in sRGB, and `slant` is the normal's right and up.
pub fn surface(color: Vec3, glows: bool, slant: Vec2, paint: u8) -> u32 {
    let color = (color.clamp(Vec3::ZERO, Vec3::ONE) * 31.0 + 0.5).as_uvec3();
    let slant =
        (slant.clamp(Vec2::NEG_ONE, Vec2::ONE) * Vec2::new(15.0, 7.0) + Vec2::new(16.5, 8.5)).as_uvec2();
    let shade = color.x | color.y << 5 | color.z << 10 | u32::from(glows) << 15;
    shade | slant.x << 16 | slant.y << 21 | u32::from(paint) << PAINT_SHIFT
}

/// None if the atlas has no room for it.
pub fn list(start: usize) -> Option<u32> {
    (start + MOST_LAYERS < 1 << PAINT_SHIFT).then_some(start as u32 | (MOST_PAINTS as u32) << PAINT_SHIFT)
}

pub fn paint(texel: u32) -> u32 {
    texel >> PAINT_SHIFT
}
