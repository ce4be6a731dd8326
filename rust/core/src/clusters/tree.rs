//! A kd-tree with sliding-midpoint splits, of which only the leaves are wanted.

use glam::Vec2;

use crate::base::plan::Rect;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub at: Vec2,
    pub item: u32,
}

/// Splits `points`, which lie in `cell`, until `take` accepts each part as a leaf. It is given a
/// part and its bounds, and must accept a single point.
pub(super) fn leaves(
    mut points: &mut [Point],
    mut cell: Rect,
    take: &mut impl FnMut(&[Point], Rect) -> bool,
) {
    while !points.is_empty() {
        let bounds = Rect::around(points.iter().map(|point| point.at));
        if take(points, bounds) {
            return;
        }
        let sides = Vec2::select(bounds.max.cmpgt(bounds.min), cell.size(), Vec2::NEG_ONE);
        let axis = usize::from(sides.y > sides.x);
        // The plane slides from the middle until each side has a point.
        let plane = cell.centre()[axis].min(bounds.max[axis].next_down()).max(bounds.min[axis]);
        let middle = match partition(points, |point| point.at[axis] <= plane) {
            all if all == points.len() => all / 2,
            some => some,
        };
        let (mut low, mut high) = (cell, cell);
        (low.max[axis], high.min[axis]) = (plane, plane);
        let (left, right) = points.split_at_mut(middle);
        // Only the smaller side recurses, which bounds the depth.
        let (smaller, larger) = if left.len() < right.len() {
            ((left, low), (right, high))
        } else {
            ((right, high), (left, low))
        };
        leaves(smaller.0, smaller.1, take);
        (points, cell) = larger;
    }
}

/// Moves the points that are low to the front, with no branch, and counts them.
fn partition(points: &mut [Point], is_low: impl Fn(&Point) -> bool) -> usize {
    let mut low = 0;
    for index in 0..points.len() {
        let moves = is_low(&points[index]);
        points.swap(low, index);
        low += usize::from(moves);
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(xs: &[f32], is_leaf: impl Fn(&[Point], Rect) -> bool) -> Vec<Vec<u32>> {
        let mut points: Vec<_> =
            (0..).zip(xs).map(|(item, &x)| Point { at: Vec2::new(x, 0.0), item }).collect();
        let mut found = Vec::new();
        leaves(&mut points, Rect { min: Vec2::ZERO, max: Vec2::splat(100.0) }, &mut |part, bounds| {
            let is_leaf = is_leaf(part, bounds);
            found.extend(is_leaf.then(|| part.iter().map(|point| point.item).collect::<Vec<_>>()));
            is_leaf
        });
        found.iter_mut().for_each(|part| part.sort_unstable());
        found.sort();
        found
    }

    #[test]
    fn the_plane_is_the_middle_of_the_cell_unless_that_leaves_a_side_empty() {
        let pairs = |part: &[Point], _| part.len() <= 2;
        assert_eq!(parts(&[48.0, 49.0, 51.0, 99.0], pairs), [vec![0, 1], vec![2, 3]]);
        assert_eq!(parts(&[1.0, 10.0, 11.0], pairs), [vec![0, 1], vec![2]]);
    }

    #[test]
    fn points_on_one_spot_come_apart() {
        assert_eq!(parts(&[5.0; 9], |part, _| part.len() == 1).len(), 9);
    }
}
