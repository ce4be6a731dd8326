//! The Voronoi diagram of the top-level places: one for each storey.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use indexmap::IndexMap;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use super::Place;
use crate::base::limits;
use crate::base::plan::{Rect, clip_polygon};

/// Floors at least this many metres apart are different storeys.
const STOREY: f32 = 2.0;
/// Sites are rounded to this many steps a metre, so places on one spot share a site exactly.
const STEPS_PER_METRE: f64 = 8192.0;
/// Metres by which the cells reach past the ground and the places.
const MARGIN: f32 = 1.0;

/// Tells which place is nearest to any point. The default has no places.
#[derive(Default)]
pub struct Diagram {
    /// From the lowest up.
    storeys: Vec<Storey>,
    keys: Vec<u64>,
    /// For each place. None if it has no cell.
    members: Vec<Option<Member>>,
    bounds: Rect,
    /// Only tools ask for them.
    cells: OnceLock<HashMap<u64, Vec<Vec2>>>,
}

struct Member {
    position: Vec3,
    outline: Rect,
    /// The heights of the floors above and below it.
    floors: Vec<f32>,
}

impl Member {
    fn of(place: &Place, floors_at: impl Fn(Vec3) -> Vec<f32>) -> Option<Self> {
        let position =
            Some(place.position).filter(|&at| place.parent.is_none() && limits::is_in_range(at))?;
        Some(Self { position, outline: Rect::around(place.outline()), floors: floors_at(position) })
    }
}

struct Storey {
    /// The height from which a point belongs here and not below.
    from_height: f32,
    tree: ImmutableKdTree<f64, 2>,
    /// For each site, where it is and the indices of the places that stand on it.
    points: Vec<[f64; 2]>,
    sites: Vec<SmallVec<[u32; 2]>>,
}

impl Storey {
    fn new(members: &[(u32, &Member)], from_height: f32) -> Option<Self> {
        let mut sites = IndexMap::<_, SmallVec<_>, FxBuildHasher>::default();
        for &(index, member) in members {
            sites
                .entry((member.position.xz().as_dvec2() * STEPS_PER_METRE).round().as_i64vec2())
                .or_default()
                .push(index);
        }
        let points: Vec<_> = sites.keys().map(|at| (at.as_dvec2() / STEPS_PER_METRE).to_array()).collect();
        let tree = ImmutableKdTree::new_from_slice(&points).ok()?;
        Some(Self { from_height, tree, points, sites: sites.into_values().collect() })
    }

    /// Each place's index, with its cell within `bounds`.
    fn cells(&self, bounds: Rect) -> Vec<(u32, Vec<Vec2>)> {
        let points = self.points.iter().map(|&at| Point2::from(at)).collect();
        let triangulation =
            DelaunayTriangulation::<Point2<f64>>::bulk_load_stable(points).unwrap_or_default();
        let (to_glam, mut cells) = (|point: Point2<f64>| DVec2::new(point.x, point.y), Vec::new());
        for (vertex, places) in triangulation.vertices().zip(&self.sites) {
            let own = to_glam(vertex.position());
            let mut cell = bounds.corners().map(|corner| corner.as_dvec2()).to_vec();
            for other in vertex.out_edges().map(|edge| to_glam(edge.to().position())) {
                cell = clip_polygon(&cell, |at| (at - (own + other) / 2.0).dot(own - other));
            }
            cells.extend(places.iter().map(|&index| (index, cell.iter().map(|at| at.as_vec2()).collect())));
        }
        cells
    }
}

impl Diagram {
    /// Cells are clipped to a rectangle round `bounds` and the places. `floors_at` gives the
    /// heights of the floors above and below a place; only where they stack are there storeys.
    pub fn new(places: &[Place], bounds: Rect, floors_at: impl Fn(Vec3) -> Vec<f32>) -> Self {
        let members = places.iter().map(|place| Member::of(place, &floors_at)).collect();
        let keys = places.iter().map(|place| place.key).collect();
        let mut diagram = Self { keys, members, bounds, ..Self::default() };
        diagram.divide();
        diagram
    }

    pub(super) fn replace(&mut self, index: u32, place: &Place, floors_at: impl Fn(Vec3) -> Vec<f32>) {
        self.members[index as usize] = Member::of(place, floors_at);
        self.divide();
    }

    fn divide(&mut self) {
        let mut members: Vec<_> =
            (0..).zip(&self.members).filter_map(|(index, it)| Some((index, it.as_ref()?))).collect();
        members.sort_by(|a, b| a.1.position.y.total_cmp(&b.1.position.y));
        let is_stacked_across = |height: f32| {
            members.iter().map(|it| &it.1.floors).any(|stack| {
                let above = stack.iter().copied().filter(|&floor| floor > height).fold(f32::MIN, f32::max);
                stack.iter().any(|&floor| floor < height && above - floor >= STOREY)
            })
        };
        let share_a_storey = |low: &(u32, &Member), high: &(u32, &Member)| {
            let (low, high) = (low.1.position.y, high.1.position.y);
            high - low < STOREY || !is_stacked_across((low + high) / 2.0)
        };
        (self.storeys, self.cells) = Default::default();
        let mut below = f32::NEG_INFINITY;
        for storey in members.chunk_by(share_a_storey) {
            self.storeys.extend(Storey::new(storey, (below + storey[0].1.position.y) / 2.0));
            below = storey[storey.len() - 1].1.position.y;
        }
    }

    /// The key of the place whose cell holds `point`.
    pub fn place_at(&self, point: Vec3) -> Option<u64> {
        let places = if point.is_finite() { self.places_at(point) } else { &[] };
        places.first().map(|&index| self.keys[index as usize])
    }

    /// The indices of the places whose cell holds `point`: more than one if they share a spot.
    pub(crate) fn places_at(&self, point: Vec3) -> &[u32] {
        let Some(storey) = self.storeys.iter().rfind(|storey| storey.from_height <= point.y) else {
            return &[];
        };
        let at = point.xz().as_dvec2().to_array();
        &storey.sites[storey.tree.query(&at).nearest_one::<SquaredEuclidean<f64>>().execute().item as usize]
    }

    /// The storey that `height` is in, counted from 0 at the lowest that has a place.
    pub fn storey_at(&self, height: f32) -> usize {
        self.storeys.iter().rposition(|storey| storey.from_height <= height).unwrap_or_default()
    }

    /// The corners of a place's cell, as global x and z. Empty if it has none.
    pub fn cell(&self, key: u64) -> &[Vec2] {
        let cells = self.cells.get_or_init(|| {
            let bounds = self.members.iter().flatten().fold(self.bounds, |rect, it| rect.union(it.outline));
            let cells = self.storeys.iter().flat_map(|storey| storey.cells(bounds.grown(MARGIN)));
            cells.map(|(index, cell)| (self.keys[index as usize], cell)).collect()
        });
        cells.get(&key).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOUNDS: Rect = Rect { min: Vec2::splat(-99.0), max: Vec2::splat(99.0) };

    fn diagram(positions: &[[f32; 3]], floors: &[f32]) -> Diagram {
        let places =
            (0..).zip(positions).map(|(key, &at)| Place { key, position: at.into(), ..Place::default() });
        Diagram::new(&places.collect::<Vec<_>>(), BOUNDS, |_| floors.to_vec())
    }

    fn area(cell: &[Vec2]) -> f32 {
        (0..cell.len()).map(|index| cell[index].perp_dot(cell[(index + 1) % cell.len()])).sum::<f32>() / 2.0
    }

    #[test]
    fn cells_tile_the_bounds_for_one_place_a_line_and_a_lattice() {
        let line: Vec<_> = (0..90).map(|step| [step as f32, 0.0, 5.0]).collect();
        let lattice: Vec<_> = (0..400).map(|step| [(step % 20) as f32, 0.0, (step / 20) as f32]).collect();
        for positions in [&[[3.0, 0.0, 4.0]][..], &line, &lattice] {
            let diagram = diagram(positions, &[]);
            let total: f32 = (0..positions.len() as u64).map(|key| area(diagram.cell(key))).sum();
            assert!((total - 200.0 * 200.0).abs() < 1.0, "{total}");
            for (key, &at) in (0..).zip(positions) {
                assert_eq!(diagram.place_at(Vec3::from(at) + 0.3), Some(key));
            }
        }
    }

    #[test]
    fn places_on_one_spot_share_a_cell() {
        let diagram = diagram(&[[1.0, 0.0, 1.0], [9.0, 0.0, 1.0], [1.0, 0.0, 1.0]], &[]);
        assert_eq!((diagram.places_at(Vec3::ZERO), diagram.cell(0)), (&[0, 2][..], diagram.cell(2)));
    }

    #[test]
    fn storeys_have_their_own_diagrams_and_a_hill_does_not() {
        let positions = [[0.0, 0.0, 0.0], [20.0, 4.0, 0.0]];
        let (building, hill) = (diagram(&positions, &[0.0, 4.0]), diagram(&positions, &[0.0]));
        let points = [Vec3::new(20.0, 0.0, 0.0), Vec3::new(0.0, 4.0, 0.0)];
        assert_eq!(points.map(|point| building.place_at(point)), [Some(0), Some(1)]);
        assert_eq!(points.map(|point| hill.place_at(point)), [Some(1), Some(0)]);
    }

    #[test]
    fn nothing_is_nearest_without_places_or_to_no_point() {
        assert_eq!(diagram(&[[f32::NAN; 3]], &[]).place_at(Vec3::ZERO), None);
        assert_eq!(diagram(&[[0.0; 3]], &[]).place_at(Vec3::NAN), None);
    }
}
