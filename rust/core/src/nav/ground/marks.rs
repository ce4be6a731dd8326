//! Cuts ground along the edges of the regions that lie on it, and gives the parts their cost and
//! layers.

use glam::{DVec2, Vec2};

use super::Triangle;
use super::index::TriangleIndex;
use crate::base::plan::{clip_polygon, lift};

/// Metres above or below the ground within which a region lies on it.
const REACH: f32 = 1.0;
const HOLE_REACH: f32 = 1.9;
/// Square metres of overlap that are only rounding.
const SLIGHTEST: f64 = 1e-4;

pub(super) struct Marks {
    /// In order of precedence.
    triangles: Vec<Triangle>,
    index: TriangleIndex,
    /// For each patch, its place in that order. A patch is marked only by those before it.
    ranks: Vec<usize>,
    reach: f32,
}

impl Marks {
    /// The first `walkable` of `patches` are ground, and the rest only mark it.
    pub fn new(patches: &[Vec<Triangle>], walkable: usize) -> Self {
        let areas: Vec<f32> = patches.iter().map(|patch| patch.iter().map(Triangle::area).sum()).collect();
        let mut order: Vec<_> = (0..patches.len()).collect();
        order.sort_by(|&a, &b| (a < walkable).cmp(&(b < walkable)).then(areas[a].total_cmp(&areas[b])));
        let mut ranks = vec![0; patches.len()];
        for (rank, &patch) in order.iter().enumerate() {
            ranks[patch] = rank;
        }
        order.pop();
        let triangles: Vec<_> = order.into_iter().flat_map(|patch| patches[patch].iter().cloned()).collect();
        Self { index: TriangleIndex::new(&triangles), triangles, ranks, reach: REACH }
    }

    /// Marks that leave any ground on no layer.
    pub fn holes(triangles: Vec<Triangle>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().map(|it| Triangle { layers: 0, ..it }).collect();
        Self { index: TriangleIndex::new(&triangles), triangles, ranks: Vec::new(), reach: HOLE_REACH }
    }

    /// `ground`, in as many parts as it has different marks.
    pub fn apply(&self, ground: Triangle) -> Vec<Triangle> {
        let rank = |triangle: &Triangle| self.ranks[triangle.patch as usize];
        let mut near: Vec<_> = self.index.within(ground.bounds()).collect();
        if near.is_empty() {
            return vec![ground];
        }
        near.sort_unstable();
        let marks = near.into_iter().map(|index| &self.triangles[index as usize]);
        let mut unmarked = vec![ground.corners.map(|corner| corner.as_dvec2()).to_vec()];
        let mut parts = Vec::new();
        for mark in marks.filter(|mark| self.ranks.is_empty() || rank(mark) < rank(&ground)) {
            for polygon in std::mem::take(&mut unmarked) {
                let (inside, outside) = split(&polygon, mark);
                let middle = (inside.iter().sum::<DVec2>() / inside.len() as f64).as_vec2();
                if area(&inside) > SLIGHTEST
                    && (mark.height_at(middle) - ground.height_at(middle)).abs() < self.reach
                {
                    parts.push((inside, mark));
                    unmarked.extend(outside);
                } else {
                    unmarked.push(polygon);
                }
            }
        }
        parts.extend(unmarked.into_iter().map(|polygon| (polygon, &ground)));
        let (cost, layers) = (parts[0].1.cost, parts[0].1.layers);
        if parts.iter().all(|(_, mark)| (mark.cost, mark.layers) == (cost, layers)) {
            return vec![Triangle { cost, layers, ..ground }];
        }
        parts.iter().flat_map(|(polygon, mark)| fan(polygon, &ground, mark)).collect()
    }
}

/// The part of a convex polygon inside `mark`, and convex parts that make up the rest.
fn split(polygon: &[DVec2], mark: &Triangle) -> (Vec<DVec2>, Vec<Vec<DVec2>>) {
    let (mut inside, mut outside) = (polygon.to_vec(), Vec::new());
    for [a, b] in (0..3).map(|side| mark.side(side).map(|end| end.as_dvec2())) {
        outside.push(clip_polygon(&inside, |at| -(b - a).perp_dot(at - a)));
        inside = clip_polygon(&inside, |at| (b - a).perp_dot(at - a));
    }
    outside.retain(|part| area(part) > 0.0);
    (inside, outside)
}

fn area(polygon: &[DVec2]) -> f64 {
    polygon.windows(2).map(|pair| (pair[0] - polygon[0]).perp_dot(pair[1] - polygon[0])).sum::<f64>() / 2.0
}

fn fan<'a>(polygon: &'a [DVec2], ground: &'a Triangle, mark: &'a Triangle) -> impl Iterator<Item = Triangle> {
    let raise = |at: Vec2| lift(at, ground.height_at(at));
    let corners = polygon
        .windows(2)
        .skip(1)
        .map(move |pair| [polygon[0], pair[0], pair[1]].map(|at| raise(at.as_vec2())));
    corners.filter_map(|corners| Triangle::new(corners, ground.patch)).map(|part| Triangle {
        slope: ground.slope,
        inset: ground.inset,
        cost: mark.cost,
        layers: mark.layers,
        ..part
    })
}
