//! A terrain as its heights. Its faces are made only where they are needed, so it may be of any size.

use glam::{Affine2, Affine3A, UVec2, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use xxhash_rust::xxh3::Xxh3;

use crate::level::Rect;

/// In its own coordinates the heights are a unit apart, from the origin on.
#[derive(Debug)]
pub struct HeightField {
    /// Those between the heights, along x and z.
    squares: UVec2,
    /// Row after row along x. One that is not finite is a hole.
    heights: Vec<f32>,
    to_level: Affine3A,
    /// Of the plan.
    to_own: Affine2,
}

impl HeightField {
    /// None unless `heights` are those of the corners of at least one square.
    pub fn new(squares: UVec2, heights: Vec<f32>, to_level: Affine3A) -> Option<Self> {
        let plan = [to_level.x_axis, to_level.z_axis, to_level.translation].map(|it| it.xz());
        let to_own = Affine2::from_cols(plan[0], plan[1], plan[2]).inverse();
        let is_whole = heights.len() as u64 == (squares.as_u64vec2() + 1).element_product();
        (is_whole && squares.min_element() > 0).then_some(Self { squares, heights, to_level, to_own })
    }

    /// Whether its heights point up. Of any other, only [`Self::faces`] may be asked.
    pub fn is_upright(&self) -> bool {
        const TILT: f32 = 1e-6;
        let up = self.to_level.y_axis;
        up.y > 0.0 && up.xz().length() <= TILT * up.y && self.to_own.is_finite()
    }

    pub fn face_count(&self) -> usize {
        2 * self.squares.as_usizevec2().element_product()
    }

    /// The least and the greatest corner of its plan.
    pub fn corners(&self) -> [Vec2; 2] {
        let Rect { min, max } = self.bounds();
        [min, max]
    }

    /// Clockwise from above.
    pub fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.faces_between(UVec2::ZERO, self.squares)
    }

    /// The sides of its squares that lie on its outline.
    pub fn rim(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let UVec2 { x: width, y: depth } = self.squares;
        let along_x = (0..width).flat_map(move |x| [0, depth].map(|z| [(x, z), (x + 1, z)]));
        let along_z = (0..depth).flat_map(move |z| [0, width].map(|x| [(x, z), (x, z + 1)]));
        let sides = along_x.chain(along_z).map(|ends| ends.map(|end| self.point(end.into())));
        sides.filter(|ends| ends.iter().all(|end| end.is_finite()))
    }

    /// None beside it, and in a hole.
    #[inline]
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        let own = Some(self.to_own.transform_point2(at))
            .filter(|own| own.min_element() >= 0.0 && own.cmple(self.squares.as_vec2()).all())?;
        let square = own.as_uvec2().min(self.squares - 1);
        let part = own - square.as_vec2();
        let (corner, way) =
            if part.element_sum() <= 1.0 { (square, part) } else { (square + 1, 1.0 - part.yx()) };
        let [base, along_x, along_z] =
            [corner, square + UVec2::X, square + UVec2::Y].map(|it| self.height(it));
        let height = base + (along_x - base) * way.x + (along_z - base) * way.y;
        Some(self.to_level.transform_point3(Vec3::new(own.x, height, own.y)).y).filter(|it| it.is_finite())
    }

    /// A hash of its shape, the same on every machine.
    pub fn stamp(&self) -> u64 {
        let mut hasher = Xxh3::new();
        let numbers = self.to_level.to_cols_array().into_iter().chain(self.heights.iter().copied());
        numbers.for_each(|it| hasher.update(&if it.is_finite() { it } else { f32::MAX }.to_le_bytes()));
        hasher.digest() ^ u64::from(self.squares.x)
    }

    pub(crate) fn bounds(&self) -> Rect {
        let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|it| (it * self.squares).as_vec2());
        Rect::around(corners.map(|at| self.to_level.transform_point3(Vec3::new(at.x, 0.0, at.y)).xz()))
    }

    /// Those that may meet `area`.
    pub(crate) fn faces_near(&self, area: Rect) -> impl Iterator<Item = [Vec3; 3]> {
        let part @ Rect { min, max } = area.within(self.bounds());
        let corners =
            [min, max, min.with_x(max.x), max.with_x(min.x)].into_iter().filter(|_| !part.is_empty());
        let own = Rect::around(corners.map(|at| self.to_own.transform_point2(at)));
        let [first, end] = [own.min.floor(), own.max.ceil()].map(|at| at.as_uvec2().min(self.squares));
        self.faces_between(first, end)
    }

    fn faces_between(&self, first: UVec2, end: UVec2) -> impl Iterator<Item = [Vec3; 3]> {
        let is_mirrored = self.to_level.matrix3.determinant() < 0.0;
        let squares = (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| UVec2::new(x, z)));
        let faces = squares.flat_map(move |square| {
            let [a, b, c, d] =
                [UVec2::ZERO, UVec2::X, UVec2::ONE, UVec2::Y].map(|it| self.point(square + it));
            if is_mirrored { [[a, d, b], [b, d, c]] } else { [[a, b, d], [b, c, d]] }
        });
        faces.filter(|face| face.iter().all(|corner| corner.is_finite()))
    }

    fn point(&self, at: UVec2) -> Vec3 {
        self.to_level.transform_point3(Vec3::new(at.x as f32, self.height(at), at.y as f32))
    }

    #[inline]
    fn height(&self, at: UVec2) -> f32 {
        self.heights[at.y as usize * (self.squares.x as usize + 1) + at.x as usize]
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    #[test]
    fn its_heights_are_those_of_its_faces_however_it_is_turned_and_mirrored() {
        let mut heights: Vec<_> = (0..48).map(|it| (it * it % 7) as f32).collect();
        heights[20] = f32::NAN;
        for (scale, turn) in [(Vec3::ONE, 0.0), (Vec3::new(-2.0, 0.5, 3.0), 0.7)] {
            let place =
                Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(turn), Vec3::ONE);
            let field = HeightField::new(UVec2::new(7, 5), heights.clone(), place).unwrap();
            assert!(field.is_upright() && field.faces().count() == 70 - 6 && field.rim().count() == 24);
            for face @ [a, b, c] in field.faces() {
                let point = 0.2 * a + 0.3 * b + 0.5 * c;
                assert!((field.height_at(point.xz()).unwrap() - point.y).abs() < 1e-4, "{face:?}");
                assert!((c - a).cross(b - a).y > 0.0);
                assert!(field.faces_near(Rect::around([point.xz()])).any(|it| it == face));
            }
            for own in [Vec3::new(4.1, 0.0, 2.1), Vec3::new(-0.1, 0.0, 1.0), Vec3::new(1.0, 0.0, 5.1)] {
                assert_eq!(field.height_at(place.transform_point3(own).xz()), None);
            }
            assert_eq!(field.faces_near(Rect::around([Vec2::splat(99.0)])).count(), 0);
        }
    }
}
