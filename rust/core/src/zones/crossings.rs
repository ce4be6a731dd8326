//! The parts of the ground that a game opens and closes, as a traffic light does.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::base::plan::{Rect, clip_range, lift, nearest_on_segment};
use crate::nav::ground::Triangle;

/// Metres above or below an area within which someone is on it.
const SAME_FLOOR: f32 = 1.5;
/// Metres by which the ends of a link, and those who walk along it, may lie off it.
const OFF_LINK: f32 = 2.4;
/// Metres from an area at which the first wait.
const KERB: f32 = 0.45;

/// In global coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Passage {
    Area(Vec<[Vec3; 3]>),
    Link([Vec3; 2]),
}

impl Passage {
    pub(crate) fn shift(&mut self, by: Vec3) {
        let points = match self {
            Self::Area(faces) => faces.as_flattened_mut(),
            Self::Link(ends) => ends,
        };
        points.iter_mut().for_each(|point| *point += by);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Crossing {
    pub passage: Passage,
    pub is_open: bool,
}

/// A passage, relative to the ground's origin.
pub(crate) struct Extent {
    triangles: Vec<Triangle>,
    link: Option<[Vec3; 2]>,
    pub bounds: Rect,
}

impl Extent {
    pub fn new(passage: &Passage, origin: Vec3) -> Self {
        match passage {
            Passage::Area(faces) => {
                let triangles: Vec<_> =
                    faces.iter().filter_map(|face| Triangle::new(face.map(|at| at - origin))).collect();
                Self {
                    bounds: Rect::around(triangles.iter().flat_map(|it| it.corners)),
                    triangles,
                    link: None,
                }
            }
            Passage::Link(ends) => {
                let ends = ends.map(|end| end - origin);
                Self {
                    triangles: Vec::new(),
                    link: Some(ends),
                    bounds: Rect::around(ends.map(|end| end.xz())).grown(OFF_LINK),
                }
            }
        }
    }

    /// Whether someone with their feet at `point` is on it.
    pub fn holds(&self, point: Vec3, is_on_link: bool) -> bool {
        let is_along = |[a, b]: [Vec3; 2]| {
            let is_level = (a.y.min(b.y) - SAME_FLOOR..a.y.max(b.y) + SAME_FLOOR).contains(&point.y);
            is_on_link
                && is_level
                && nearest_on_segment(point.xz(), a.xz(), b.xz()).distance(point.xz()) < OFF_LINK / 2.0
        };
        self.link.is_some_and(is_along) || self.level_with(point).any(|it| it.contains(point.xz()))
    }

    fn level_with(&self, point: Vec3) -> impl Iterator<Item = &Triangle> {
        self.triangles.iter().filter(move |it| (it.height_at(point.xz()) - point.y).abs() < SAME_FLOOR)
    }

    /// The share of the way from `point` to `end` at which it comes within `margin` metres.
    fn entry(&self, point: Vec3, end: Vec2, margin: f32) -> Option<f32> {
        let entries = self.level_with(point).filter_map(|triangle| {
            let Rect { min, max } = triangle.bounds();
            // The sides of its bounds keep a sharp corner from reaching far.
            let sides =
                [0, 1, 2].map(|side| triangle.side(side)).map(|[a, b]| (a, (b - a).perp().normalize()));
            let limits =
                sides.into_iter().chain([(min, Vec2::X), (min, Vec2::Y), (max, -Vec2::X), (max, -Vec2::Y)]);
            let clip = |range, (on, inward): (Vec2, Vec2)| {
                clip_range(range, inward.dot(point.xz() - on) + margin, inward.dot(end - on) + margin)
            };
            let (from, to) = limits.fold((0.0, 1.0), clip);
            (from < to).then_some(from)
        });
        entries.reduce(f32::min)
    }
}

#[derive(Default)]
pub(crate) struct Crossings {
    /// Each with whether it is open.
    all: Vec<(Extent, bool)>,
    tree: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
    any_closed: bool,
}

impl Crossings {
    pub fn new(crossings: &[Crossing], origin: Vec3) -> Self {
        let all: Vec<_> = crossings.iter().map(|it| (Extent::new(&it.passage, origin), it.is_open)).collect();
        let bounds = all.iter().map(|it| it.0.bounds).zip(0..).filter(|(bounds, _)| !bounds.is_empty());
        let entries = bounds.map(|(Rect { min, max }, index)| {
            GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), index)
        });
        Self { tree: RTree::bulk_load(entries.collect()), any_closed: all.iter().any(|it| !it.1), all }
    }

    pub fn any_closed(&self) -> bool {
        self.any_closed
    }

    pub fn bounds(&self, index: usize) -> Rect {
        self.all[index].0.bounds
    }

    pub fn is_on_any(&self, point: Vec3) -> bool {
        let mut is_on = false;
        self.visit([point.xz(); 2], |extent, _| is_on |= extent.holds(point, false));
        is_on
    }

    /// If a closed area lies within `reach` metres along `direction`: the metres to its kerb, negative past it.
    /// One that `point` is on counts only for someone who `is_waiting`, and was pushed there.
    pub fn gap_ahead(&self, point: Vec3, direction: Vec2, reach: f32, is_waiting: bool) -> Option<f32> {
        const BEHIND: f32 = 1.0;
        let (end, mut nearest) = (point.xz() + direction * reach, f32::INFINITY);
        self.visit([point.xz(), end], |extent, is_open| {
            if !is_open
                && (is_waiting || !extent.holds(point, false))
                && extent.entry(point, end, 0.0).is_some()
            {
                nearest = nearest
                    .min(extent.entry(point - lift(direction * BEHIND, 0.0), end, KERB).unwrap_or(0.0));
            }
        });
        nearest.is_finite().then_some(nearest * (reach + BEHIND) - BEHIND)
    }

    /// Whether a closed link joins these two points.
    pub fn bars_link(&self, from: Vec3, to: Vec3) -> bool {
        let joins = |a: Vec3, b: Vec3| a.distance(from).max(b.distance(to)) < OFF_LINK;
        let mut is_barred = false;
        self.visit([from.xz(); 2], |extent, is_open| {
            is_barred |= !is_open && extent.link.is_some_and(|[a, b]| joins(a, b) || joins(b, a));
        });
        is_barred
    }

    fn visit(&self, [a, b]: [Vec2; 2], mut visit: impl FnMut(&Extent, bool)) {
        let _ =
            self.tree.locate_in_envelope_intersecting_int(AABB::from_corners(a.into(), b.into()), |entry| {
                visit(&self.all[entry.data].0, self.all[entry.data].1);
                std::ops::ControlFlow::<()>::Continue(())
            });
    }
}
