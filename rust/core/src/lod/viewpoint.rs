//! What watches the crowd: a camera, or a marked point such as the player on a server.

use glam::{DMat4, DVec3, Mat4, Vec3, Vec3Swizzles, Vec4};

use crate::base::math;
use crate::base::plan::{Rect, greater};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub position: Vec3,
    view: Option<View>,
    /// Metres within which one that has no view is taken to see all round.
    sight: f32,
}

/// All of it is relative to the viewpoint's position.
#[derive(Clone, Copy, Debug, PartialEq)]
struct View {
    /// Each gives the metres by which a point is inside it.
    planes: [Vec4; 6],
    bounds: Rect,
    /// The pixels that a metre covers at a distance of a metre, or at any if `is_flat`.
    pixels: f32,
    is_flat: bool,
}

impl View {
    /// Metres to its furthest corner, in plan or along its axis.
    fn reach(&self) -> f32 {
        self.bounds.min.abs().max(self.bounds.max.abs()).length().max(self.planes[5].w)
    }
}

impl Viewpoint {
    /// A point that sees nothing, but keeps those near it at full detail.
    pub fn mark(position: Vec3) -> Self {
        Self::watcher(position, 0.0)
    }

    /// A mark for a player whose camera is not known. Nobody comes or goes within `sight` metres of it.
    pub fn watcher(position: Vec3, sight: f32) -> Self {
        Self { position, view: None, sight }
    }

    /// A camera that looks along -z of `transform`, onto a picture `height` pixels high.
    /// `projection` maps depth from -1 to 1. One that shows nothing is only a mark.
    pub fn camera(transform: Mat4, projection: Mat4, height: f32) -> Self {
        let turn = DMat4 { w_axis: glam::DVec4::W, ..transform.as_dmat4() };
        let to_clip = projection.as_dmat4() * turn.inverse();
        let planes: [_; 6] = std::array::from_fn(|side| {
            let plane = to_clip.row(3) + to_clip.row(side / 2) * if side % 2 == 0 { 1.0 } else { -1.0 };
            (plane / plane.truncate().length()).as_vec4()
        });
        let from_clip = to_clip.inverse();
        let corners: [_; 8] = std::array::from_fn(|corner| {
            let clip = DVec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            from_clip.project_point3(clip).as_vec3().xz()
        });
        // A far plane can be too far for the matrix to tell where it is.
        let is_bounded = planes[5].is_finite() && corners.iter().all(|corner| corner.is_finite());
        let everywhere = Rect::around([glam::Vec2::ZERO]).grown(f32::INFINITY);
        let mut view = View {
            planes,
            bounds: if is_bounded { Rect::around(corners) } else { everywhere },
            pixels: projection.y_axis.y.abs() * height / 2.0,
            is_flat: projection.w_axis.w != 0.0,
        };
        if !is_bounded {
            view.planes[5] = Vec4::W;
        }
        let shows = view.planes.iter().all(|plane| plane.is_finite()) && view.pixels > 0.0;
        Self { position: transform.w_axis.truncate(), view: shows.then_some(view), sight: 0.0 }
    }

    pub fn is_camera(&self) -> bool {
        self.view.is_some()
    }

    pub(crate) fn moved(self, by: Vec3) -> Self {
        Self { position: self.position + by, ..self }
    }

    /// What its view covers in plan.
    pub(crate) fn bounds(&self) -> Rect {
        self.view.map_or(Rect::EMPTY, |view| view.bounds.moved(self.position.xz()))
    }

    /// The part of that in which a metre may cover so many `pixels` or more.
    pub(crate) fn bounds_at(&self, pixels: f32) -> Rect {
        let reach = match self.view {
            Some(view) if view.is_flat && view.pixels >= pixels => f32::INFINITY,
            Some(view) if !view.is_flat => view.pixels / pixels,
            _ => return Rect::EMPTY,
        };
        let Rect { min, max } = self.bounds();
        Rect { min: min.max(self.position.xz() - reach), max: max.min(self.position.xz() + reach) }
    }

    /// Metres by which `point` is outside the view, or less; negative inside it.
    #[inline(always)]
    pub(crate) fn outside(&self, point: Vec3) -> f32 {
        let Some(view) = &self.view else { return f32::INFINITY };
        let point = (point - self.position).extend(1.0);
        view.planes.iter().map(|plane| -math::dot(*plane, point)).fold(f32::MIN, greater)
    }

    /// Whether it may see someone whose `feet` are there, their first steps or what is within `margin` metres.
    pub(crate) fn shows(&self, feet: Vec3, margin: f32) -> bool {
        /// Metres.
        const UNSEEN: f32 = 1.5;
        self.outside(feet + Vec3::Y) < UNSEEN + margin
            || self.position.distance_squared(feet) < self.sight * self.sight
    }

    /// As [`Self::outside`], for a view whose sides are turned outward by the angle with this sine.
    #[inline(always)]
    pub(crate) fn outside_widened(&self, point: Vec3, sine: f32) -> f32 {
        let Some(view) = self.view.as_ref().filter(|_| sine > 0.0) else { return self.outside(point) };
        let beyond_far = -math::dot(view.planes[5], (point - self.position).extend(1.0));
        greater(self.outside(point) - sine * point.distance(self.position), beyond_far)
    }

    /// Whether a metre at `point` would cover so many `pixels`, if the camera turned that way.
    #[inline]
    pub(crate) fn surrounds(&self, point: Vec3, pixels: f32) -> bool {
        self.view.is_some_and(|view| {
            !view.is_flat && point.distance(self.position) < view.reach().min(view.pixels / pixels)
        })
    }

    /// All of the plan that it could turn to.
    pub(crate) fn surroundings(&self) -> Rect {
        self.view.map_or(Rect::EMPTY, |view| Rect::around([self.position.xz()]).grown(view.reach()))
    }

    /// Whether it sees much the same as `other`: it is within so many `metres`, and turned by under 10°.
    pub fn is_like(&self, other: &Self, metres: f32) -> bool {
        const TURN: f32 = 0.985;
        const ZOOM: f32 = 1.15;
        let (Some(own), Some(theirs)) = (&self.view, &other.view) else { return self == other };
        let is_alike = |(a, b): (&Vec4, &Vec4)| {
            a == b || a.truncate().dot(b.truncate()) > TURN && (a.w - b.w).abs() <= metres + 0.01 * a.w.abs()
        };
        self.position.distance(other.position) <= metres
            && (1.0 / ZOOM..ZOOM).contains(&(own.pixels / theirs.pixels))
            && own.planes.iter().zip(&theirs.planes).all(is_alike)
    }

    /// The pixels that a metre covers at `point`, whichever way the viewpoint looks.
    #[inline]
    pub(crate) fn pixels(&self, point: Vec3) -> f32 {
        let Some(view) = &self.view else { return 0.0 };
        if view.is_flat { view.pixels } else { view.pixels / point.distance(self.position).max(0.01) }
    }

    /// The same, if `point` is within `reach` metres of the view.
    #[inline]
    pub(crate) fn pixels_within(&self, point: Vec3, reach: f32) -> Option<f32> {
        (self.outside(point) < reach).then(|| self.pixels(point))
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// A right angle of view, 720 pixels square, that ends at 200 m.
    pub fn looking_north(from: Vec3) -> Viewpoint {
        let (near, far) = (0.1, 200.0);
        let depth = Vec4::new(0.0, 0.0, (near + far) / (near - far), -1.0);
        let projection = Mat4::from_cols(Vec4::X, Vec4::Y, depth, Vec4::Z * 2.0 * near * far / (near - far));
        Viewpoint::camera(Mat4::from_translation(from), projection, 720.0)
    }

    #[test]
    fn a_camera_sees_its_frustum_wherever_it_stands() {
        let from = Vec3::new(50_000.0, 2.0, -9000.0);
        let viewpoint = looking_north(from);
        let sees = |x, z| viewpoint.pixels_within(from + Vec3::new(x, 0.0, z), 0.0);
        assert_eq!(sees(0.0, -10.0), Some(36.0));
        assert!(sees(9.9, -10.0).is_some() && sees(0.0, -199.0).is_some());
        assert_eq!([sees(10.1, -10.0), sees(0.0, 1.0), sees(0.0, -201.0)], [None; 3]);
        assert!((viewpoint.bounds().size() - glam::Vec2::new(400.0, 200.0)).length() < 0.5);
    }

    #[test]
    fn a_camera_with_no_volume_sees_nothing() {
        assert!(!Viewpoint::camera(Mat4::ZERO, Mat4::IDENTITY, 720.0).is_camera());
        assert!(!Viewpoint::camera(Mat4::IDENTITY, Mat4::NAN, 720.0).is_camera());
    }
}
