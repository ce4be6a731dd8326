//! Turns a flat level into navigation regions.

use geo::{BooleanOps, MultiPolygon, Polygon, TriangulateEarcut};
use glam::{Vec2, Vec3};

use crate::level::Level;
use crate::outline::rectangle;
use crate::random::Random;

/// Metres by which the holes are cut larger, so that walls which touch leave no thread of floor between them.
const OVERCUT: f32 = 0.002;

fn polygon(outline: impl IntoIterator<Item = Vec2>) -> Polygon<f64> {
    Polygon::new(outline.into_iter().map(|it| it.as_dvec2().to_array()).collect(), Vec::new())
}

/// Splits the ground, which is the first prism, into patches that meet in T-junctions. The other prisms become
/// holes in them.
pub(super) fn cut(random: &mut Random, level: &mut Level, half: Vec2) {
    let mut patches = vec![[-half, half]];
    for _ in 0..random.below(7) {
        let [low, high] = patches.swap_remove(random.below(patches.len()));
        let (axis, mut before, mut after) = ((high - low).max_position(), high, low);
        before[axis] = low[axis] + (high - low)[axis] * random.between(0.3, 0.7);
        after[axis] = before[axis];
        patches.extend([[low, before], [after, high]]);
    }
    let mut holes = Vec::new();
    for prism in &mut level.prisms[1..] {
        *prism = prism.clone().without_floor();
        let centre = prism.outline().iter().sum::<Vec2>() / prism.outline().len() as f32;
        holes.push(polygon(prism.outline().iter().map(|&it| it + OVERCUT * (it - centre).signum())));
    }
    let holes: MultiPolygon<f64> = geo::unary_union(&holes);
    for [low, high] in patches {
        let floor = polygon(rectangle(low.into(), high.into())).difference(&holes);
        let triangles = floor.iter().flat_map(TriangulateEarcut::earcut_triangles_iter);
        let lifted = triangles.map(|it| it.to_array().map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32)));
        level.regions.push(lifted.collect());
    }
}
