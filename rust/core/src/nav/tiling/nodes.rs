//! The points at which routes can bend: the corners of triangles, the ends of their openings and of links, and points
//! along changes of cost. A corner has a node in each room that meets there. Two nodes of one triangle always see each
//! other, so the nodes are joined for a body wherever the triangles are.

use disjoint::DisjointSet;
use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::corner::{self, STAND_OFF};
use super::draft::Draft;
use super::parts::Parts;
use crate::base::lists::Lists;
use crate::base::plan::Rect;
use crate::nav::ground::{CRACK, Edge, Ground, LinkEnd, Node, Span, Spot};
use crate::nav::level::Window;
use crate::nav::size::Clearance;

/// Metres between nodes along a change of cost, so that a road can be crossed squarely anywhere.
const SPACING: f32 = 3.0;
const MOST_PER_SIDE: f32 = 24.0;

/// What the draft's ground does not hold of its nodes.
pub(super) struct Graph {
    pub nodes: u32,
    /// Each with the node that it leads to.
    pub edges: Vec<(u32, Edge)>,
    pub link_ends: Vec<LinkEnd>,
    points: Points,
    /// For each of the points.
    numbers: Vec<u32>,
}

impl Graph {
    /// That of `triangle` at one end of an opening.
    pub fn node_at(&self, triangle: u32, at: Vec2) -> u32 {
        self.numbers[self.points.nearest(triangle, at).0 as usize]
    }
}

/// The corners of each triangle, and the other points on its sides. Each has the metres within which walls meet there.
struct Points {
    all: Vec<(Spot, f32)>,
    of_triangle: Vec<SmallVec<[u32; 4]>>,
}

impl Points {
    fn add(&mut self, spot: Spot) -> u32 {
        self.of_triangle[spot.triangle as usize].push(self.all.len() as u32);
        self.all.push((spot, STAND_OFF));
        self.all.len() as u32 - 1
    }

    /// With its distance.
    fn nearest(&self, triangle: u32, at: Vec2) -> (u32, f32) {
        let own = self.of_triangle[triangle as usize]
            .iter()
            .map(|&it| (it, self.all[it as usize].0.at.distance(at)));
        own.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::MAX))
    }

    fn find(&self, triangle: u32, at: Vec2) -> Option<u32> {
        Some(self.nearest(triangle, at)).filter(|it| it.1 < CRACK).map(|it| it.0)
    }
}

/// Gives the draft its nodes.
pub(super) fn find(draft: &mut Draft, parts: &Parts, window: &Window, layers: u32) -> Graph {
    let (points, on_spans) = points(draft, parts);
    let (mut same, mut guests, mut narrow) =
        (DisjointSet::with_len(points.all.len()), Vec::new(), Vec::new());
    for (point, span) in on_spans.into_iter().filter(|it| parts.get(it.1.beyond).is_some()) {
        match points.find(span.beyond, points.all[point as usize].0.at) {
            _ if span.clearance != Clearance::OPEN => narrow.push((point, span)),
            Some(theirs) => _ = same.join(point as usize, theirs as usize),
            None => guests.push((span.beyond, point)),
        }
    }
    let (mut nodes, mut numbers) = (Vec::new(), vec![0; points.all.len()]);
    for set in same.sets() {
        set.iter().for_each(|&point| numbers[point] = nodes.len() as u32);
        let reach = set.iter().map(|&it| points.all[it].1).fold(0.0, f32::max);
        let spots: SmallVec<[Spot; 8]> = set.iter().map(|&it| points.all[it].0).collect();
        nodes.push(corner::node(&draft.ground, parts, &spots, reach));
    }
    let own = points.all.iter().zip(0..).map(|(it, point)| (it.0.triangle, point));
    let mut members: Vec<_> =
        own.chain(guests).map(|(triangle, point)| (triangle, numbers[point as usize])).collect();
    let link_ends = link_ends(draft, parts, window, layers, &mut nodes);
    members.extend(link_ends.iter().map(|end| (nodes[end.node as usize].spot.triangle, end.node)));
    members.sort_unstable();
    members.dedup();

    let count = nodes.len() as u32;
    draft.ground.set_draft_nodes(nodes, Lists::new(draft.ground.ids(), members));
    let narrow = narrow.into_iter().map(|(point, span)| (numbers[point as usize], span));
    Graph { nodes: count, edges: edges(&draft.ground, parts, narrow), link_ends, points, numbers }
}

/// With each point that lies on a span.
fn points(draft: &Draft, parts: &Parts) -> (Points, Vec<(u32, Span)>) {
    let ground = &draft.ground;
    let mut points = Points { all: Vec::new(), of_triangle: vec![SmallVec::new(); ground.ids()] };
    let mut on_spans = Vec::new();
    for (triangle, _) in parts.inside() {
        ground.triangle(triangle).corners.into_iter().for_each(|at| _ = points.add(Spot { at, triangle }));
        for (span, [a, b]) in ground.openings(triangle) {
            let is_dearer = ground.triangle(span.beyond).dearness() > ground.triangle(triangle).dearness();
            let steps =
                if is_dearer { (a.distance(b) / SPACING).ceil().clamp(1.0, MOST_PER_SIDE) } else { 1.0 };
            for at in (0..=steps as u8).map(|step| a.lerp(b, f32::from(step) / steps)) {
                let point = points.find(triangle, at).unwrap_or_else(|| points.add(Spot { at, triangle }));
                let reach = &mut points.all[point as usize].1;
                *reach = reach.max(draft.join_margin([triangle, span.beyond]) - CRACK + STAND_OFF);
                on_spans.push((point, span));
            }
        }
    }
    (points, on_spans)
}

/// Adds a node for each.
fn link_ends(
    draft: &Draft,
    parts: &Parts,
    window: &Window,
    layers: u32,
    nodes: &mut Vec<Node>,
) -> Vec<LinkEnd> {
    let mut found = Vec::new();
    for &(key, link) in window.links.iter().filter(|it| it.1.layers & layers != 0) {
        for (end, point) in link.ends.into_iter().enumerate() {
            let Some((spot, distance)) = landing(draft, parts, point, window.link_reach) else { continue };
            let (node, is_two_way) = (nodes.len() as u32, link.is_two_way);
            nodes.push(Node { is_link_end: true, ..corner::plain(&draft.ground, spot) });
            found.push(LinkEnd {
                key,
                end,
                node,
                distance,
                is_two_way,
                cost: link.cost,
                enter_cost: link.enter_cost,
                usage: link.usage,
            });
        }
    }
    found
}

/// The ground of the cell that is nearest to `point`, with its distance, unless another cell's is clearly nearer.
fn landing(draft: &Draft, parts: &Parts, point: Vec3, reach: f32) -> Option<(Spot, f32)> {
    let ground = &draft.ground;
    let near = draft.index.within(Rect::around([point.xz()]).grown(reach)).map(|triangle| {
        let spot = Spot { at: ground.triangle(triangle).nearest(point.xz()), triangle };
        (spot, ground.point(spot).distance(point))
    });
    let order = |(spot, distance): &(Spot, f32)| {
        ((distance + if parts.get(spot.triangle).is_some() { 0.0 } else { CRACK }).to_bits(), spot.triangle)
    };
    let (spot, distance) = near.filter(|it| it.1 <= reach).min_by_key(order)?;
    parts
        .get(spot.triangle)
        .map(|_| (Spot { at: ground.triangle(spot.triangle).inward(spot.at), ..spot }, distance))
}

/// Within each triangle, and from each of the `narrow` spans' nodes into the triangle beyond.
fn edges(ground: &Ground, parts: &Parts, narrow: impl Iterator<Item = (u32, Span)>) -> Vec<(u32, Edge)> {
    let mut edges = Vec::new();
    let mut join = |node: u32, triangle: u32, clearance: Clearance| {
        for &other in ground.nodes_of(triangle).iter().filter(|&&other| other != node) {
            let (within, [one, two]) = (ground.triangle(triangle), [node, other].map(|it| ground.node(it)));
            let is_entered =
                [one, two].iter().all(|it| ground.triangle(it.spot.triangle).owner != within.owner);
            let cost = within.rate() * one.point.distance(two.point)
                + if is_entered { within.enter_cost } else { 0.0 };
            let line = one.spot.at - two.spot.at;
            let [cost, back] = [line, -line].map(|it| cost + within.rules.toll(it));
            edges.push((node, Edge { node: other, cost, clearance }));
            edges.extend(
                (clearance != Clearance::OPEN).then_some((other, Edge { node, cost: back, clearance })),
            );
        }
    };
    for (triangle, _) in parts.inside() {
        ground.nodes_of(triangle).iter().for_each(|&node| join(node, triangle, Clearance::OPEN));
    }
    narrow.for_each(|(node, span)| join(node, span.beyond, span.clearance));
    edges.sort_by_key(|(to, edge)| (*to, edge.node));
    edges.dedup_by(|(to, edge), (kept_to, kept)| {
        let is_same = (*to, edge.node) == (*kept_to, kept.node);
        if is_same {
            (kept.cost, kept.clearance) = (kept.cost.min(edge.cost), kept.clearance.or(edge.clearance));
        }
        is_same
    });
    edges
}
