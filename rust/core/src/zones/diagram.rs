//! The Voronoi diagram of the top-level places: one for each storey.

use std::collections::HashMap;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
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
    cells: HashMap<u64, Vec<Vec2>>,
}

struct Storey {
    /// The height from which a point belongs here and not below.
    from_height: f32,
    tree: ImmutableKdTree<f64, 2>,
    /// For each site, the indices of the places that stand on it.
    sites: Vec<Vec<u32>>,
}

impl Diagram {
    /// Cells are clipped to a rectangle round `bounds` and the places. `floors_at` gives the
    /// heights of the floors above and below a place; only where they stack are there storeys.
    pub fn new(places: &[Place], bounds: Rect, floors_at: impl Fn(Vec3) -> Vec<f32>) -> Self {
        let is_site = |place: &Place| place.parent.is_none() && limits::is_in_range(place.position);
        let mut members: Vec<_> = (0..).zip(places).filter(|(_, place)| is_site(place)).collect();
        let outlines = members.iter().flat_map(|(_, place)| place.outline());
        let bounds = bounds.union(Rect::around(outlines)).grown(MARGIN);
        members.sort_by(|a, b| a.1.position.y.total_cmp(&b.1.position.y));
        let floors: Vec<_> = members.iter().map(|(_, place)| floors_at(place.position)).collect();
        let is_stacked_across = |height: f32| {
            floors.iter().any(|stack| {
                let above = stack.iter().copied().filter(|&floor| floor > height).fold(f32::MIN, f32::max);
                stack.iter().any(|&floor| floor < height && above - floor >= STOREY)
            })
        };
        let share_a_storey = |low: &(u32, &Place), high: &(u32, &Place)| {
            let (low, high) = (low.1.position.y, high.1.position.y);
            high - low < STOREY || !is_stacked_across((low + high) / 2.0)
        };
        let mut diagram = Self { keys: places.iter().map(|place| place.key).collect(), ..Self::default() };
        let mut below = f32::NEG_INFINITY;
        for storey in members.chunk_by(share_a_storey) {
            diagram.add_storey(storey, (below + storey[0].1.position.y) / 2.0, bounds);
            below = storey[storey.len() - 1].1.position.y;
        }
        diagram
    }

    fn add_storey(&mut self, members: &[(u32, &Place)], from_height: f32, bounds: Rect) {
        let mut triangulation = DelaunayTriangulation::<Point2<f64>>::new();
        let mut sites: Vec<Vec<u32>> = Vec::new();
        for &(index, place) in members {
            let at = (place.position.xz().as_dvec2() * STEPS_PER_METRE).round() / STEPS_PER_METRE;
            if let Ok(vertex) = triangulation.insert(Point2::new(at.x, at.y)) {
                sites.resize(triangulation.num_vertices(), Vec::new());
                sites[vertex.index()].push(index);
            }
        }
        let to_glam = |point: Point2<f64>| DVec2::new(point.x, point.y);
        for vertex in triangulation.vertices() {
            let own = to_glam(vertex.position());
            let mut cell = bounds.corners().map(|corner| corner.as_dvec2()).to_vec();
            for other in vertex.out_edges().map(|edge| to_glam(edge.to().position())) {
                cell = clip_polygon(&cell, |at| (at - (own + other) / 2.0).dot(own - other));
            }
            for &index in &sites[vertex.fix().index()] {
                self.cells.insert(self.keys[index as usize], cell.iter().map(|at| at.as_vec2()).collect());
            }
        }
        let points: Vec<[f64; 2]> = triangulation.vertices().map(|vertex| vertex.position().into()).collect();
        if let Ok(tree) = ImmutableKdTree::new_from_slice(&points) {
            self.storeys.push(Storey { from_height, tree, sites });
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
        self.cells.get(&key).map_or(&[], Vec::as_slice)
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
