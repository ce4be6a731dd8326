//! A window's triangles, joined to each other and with their walls.

use glam::{Vec2, Vec3Swizzles};

use super::holes::Holes;
use super::{gaps, stairs, stitch, walls};
use crate::base::lists::Lists;
use crate::base::plan::{Rect, crosses, nearest_on_segment};
use crate::nav::ground::{BoxIndex, Gap, Ground, Side, Span, Triangle, Wall};
use crate::nav::level::{Mesh, Paving};

pub(super) struct Draft {
    pub ground: Ground,
    pub index: BoxIndex,
    /// For each triangle, the walls that bound it.
    pub walls: Lists<Wall>,
    /// For each mesh.
    pavings: Vec<Paving>,
}

impl Draft {
    pub fn new(mut triangles: Vec<Triangle>, meshes: &[Mesh], holes: &Holes, gaps: &[Gap]) -> Self {
        let index = BoxIndex::new(triangles.iter().map(Triangle::bounds));
        let pavings: Vec<_> = meshes.iter().map(|it| it.paving).collect();
        let mut spans = stitch::spans(&triangles, &index, &pavings, holes);
        narrow(&mut spans, &triangles, gaps);
        stairs::mark(&mut triangles, &spans);
        let spans = Lists::new(3 * triangles.len(), spans);
        for (list, side) in (0..).zip(triangles.iter_mut().flat_map(|it| &mut it.sides)) {
            *side = Side::of(&spans[list], list);
        }
        let mut ground = Ground::draft(triangles, spans);
        let own = walls::of_each_triangle(&ground, holes);
        ground.set_draft_walls(walls::near_each_triangle(&ground, &own));
        Self { walls: Lists::new(ground.ids(), own), ground, index, pavings }
    }

    pub fn triangles(&self) -> impl Iterator<Item = (u32, &Triangle)> {
        (0..self.ground.ids() as u32).map(|id| (id, self.ground.triangle(id)))
    }

    /// Metres across which two triangles are joined.
    pub fn join_margin(&self, pair: [u32; 2]) -> f32 {
        stitch::join_margin(pair.map(|it| self.ground.triangle(it)), &self.pavings)
    }
}

/// Gives each span, which has the number of its side, the clearance of the ceilings and the gaps on the way from the
/// middle of one triangle to that of the other. So no way round a gap is left where rounding has put a side beside it.
fn narrow(spans: &mut [(u32, Span)], triangles: &[Triangle], gaps: &[Gap]) {
    /// Metres by which a gap's line reaches into its walls.
    const OVERLAP: f32 = 0.02;
    let line = |gap: &Gap| {
        let [a, b] = gap.ends.map(|end| end.xz());
        [a - (b - a).normalize_or_zero() * OVERLAP, b + (b - a).normalize_or_zero() * OVERLAP]
    };
    let lines: Vec<[Vec2; 2]> = gaps.iter().map(line).collect();
    let index = BoxIndex::new(lines.iter().map(|&ends| Rect::around(ends)));
    for (side, span) in spans {
        let (own, other) = (&triangles[*side as usize / 3], &triangles[span.beyond as usize]);
        let [a, b] = own.side(*side as usize % 3);
        let middle = a.lerp(b, span.from.midpoint(span.to));
        span.clearance = own.clearance_into(other);
        for number in index.within(Rect::around([own.centre(), middle, other.centre()])).map(|it| it as usize)
        {
            let (Gap { ends: [first, last], clearance, .. }, line) = (gaps[number], lines[number]);
            let share =
                nearest_on_segment(middle, line[0], line[1]).distance(line[0]) / line[0].distance(line[1]);
            let is_level = (first.lerp(last, share).y - own.height_at(middle)).abs() < gaps::OWN_FLOOR;
            if is_level && crosses([own.centre(), middle], line) != crosses([middle, other.centre()], line) {
                span.clearance = span.clearance.and(clearance);
            }
        }
    }
}
