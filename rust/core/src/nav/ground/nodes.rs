//! The points at which routes can bend: the corners of triangles, the ends of their openings and
//! of links, and points along changes of cost. Two nodes of one triangle always see each other,
//! and with some shortcuts that is the graph that is searched.

use disjoint::DisjointSet;

use super::corner::STAND_OFF;
use super::stitch::PATCH_GAP;
use super::triangle::Side;
use super::{Ground, Link, Node, Spot};
use crate::base::lists::Lists;

/// Metres between nodes along a change of cost, so that a road can be crossed squarely anywhere.
const SPACING: f32 = 3.0;
const MOST_PER_SIDE: f32 = 24.0;
/// Metres from the ground within which a link's end is joined to it.
const LINK_REACH: f32 = 1.5;

/// A link with its ends on the ground.
pub(super) struct GroundLink {
    pub ends: [Spot; 2],
    pub is_two_way: bool,
    cost: f32,
}

impl GroundLink {
    /// `cheapest` is the cost that counts as 1 on this ground.
    pub fn new(ground: &Ground, link: &Link, cheapest: f32) -> Option<Self> {
        let [from, to] = link.ends.map(|end| ground.nearest_within(end, LINK_REACH, |_| true));
        let ends = [from?, to?];
        let length = ground.point(ends[0]).distance(ground.point(ends[1]));
        Some(Self { ends, is_two_way: link.is_two_way, cost: length * link.cost / cheapest })
    }
}

#[derive(Default)]
pub(crate) struct Nodes {
    all: Vec<Node>,
    of_triangle: Lists<u32>,
    neighbours: Lists<u32>,
    links_into: Lists<(u32, f32)>,
    /// The ends of links come last.
    first_link_end: u32,
}

/// Nodes as they are found.
#[derive(Default)]
struct Found {
    all: Vec<Node>,
    /// Each is a triangle and one of its nodes.
    members: Vec<(u32, u32)>,
}

impl Found {
    fn add(&mut self, node: Node, owners: impl IntoIterator<Item = u32>) -> u32 {
        let number = self.all.len() as u32;
        self.members.extend(owners.into_iter().map(|owner| (owner, number)));
        self.all.push(node);
        number
    }

    fn add_along_sides(&mut self, ground: &Ground, index: u32) {
        let triangle = ground.triangle(index);
        for side in 0..3 {
            let [a, b] = triangle.side(side);
            for span in ground.spans_of(triangle.sides[side]) {
                let other = ground.triangle(span.beyond);
                let mut add = |share: f32| {
                    let reach = if other.patch == triangle.patch { STAND_OFF } else { PATCH_GAP + STAND_OFF };
                    let spot = Spot { at: a.lerp(b, share), triangle: index };
                    self.add(Node::rounding(ground, spot, reach), [index, span.beyond]);
                };
                if let Side::Partial(_) = triangle.sides[side] {
                    add(span.from);
                    add(span.to);
                }
                if other.cost > triangle.cost {
                    let parts = (a.distance(b) * (span.to - span.from) / SPACING).ceil().min(MOST_PER_SIDE);
                    (1..parts as u32)
                        .for_each(|part| add(span.from + (span.to - span.from) * part as f32 / parts));
                }
            }
        }
    }
}

impl Nodes {
    pub(super) fn new(ground: &Ground, crossings: &[GroundLink]) -> Self {
        let mut found = Found::default();
        for corners in shared_corners(ground) {
            let triangle = (corners[0] / 3) as u32;
            let at = ground.triangle(triangle).corners[corners[0] % 3];
            let owners = corners.iter().map(|corner| (corner / 3) as u32);
            found.add(Node::rounding(ground, Spot { at, triangle }, STAND_OFF), owners);
        }
        (0..ground.triangles.len() as u32).for_each(|triangle| found.add_along_sides(ground, triangle));
        let (mut links, first_link_end) = (Vec::new(), found.all.len() as u32);
        for crossing in crossings {
            let [from, to] = crossing.ends.map(|end| found.add(Node::at(ground, end), [end.triangle]));
            links.push((to, (from, crossing.cost)));
            links.extend(crossing.is_two_way.then_some((from, (to, crossing.cost))));
        }
        let Found { all, members } = found;
        let of_triangle = Lists::new(ground.triangles.len(), members.clone());
        let mut pairs = Vec::new();
        for (triangle, node) in members {
            let others = of_triangle[triangle].iter().filter(|&&other| other != node);
            pairs.extend(others.map(|&other| (node, other)));
        }
        let (neighbours, links_into) = (Lists::new(all.len(), Vec::new()), Lists::new(all.len(), links));
        let mut nodes = Self { all, of_triangle, neighbours, links_into, first_link_end };
        nodes.join(pairs);
        nodes
    }

    /// Makes the second node of each pair a neighbour of the first.
    pub(super) fn join(&mut self, mut pairs: Vec<(u32, u32)>) {
        for node in 0..self.count() as u32 {
            pairs.extend(self.neighbours[node].iter().map(|&other| (node, other)));
        }
        pairs.sort_unstable();
        pairs.dedup();
        self.neighbours = Lists::new(self.count(), pairs);
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn get(&self, node: u32) -> &Node {
        &self.all[node as usize]
    }

    #[inline]
    pub fn of_triangle(&self, triangle: u32) -> &[u32] {
        &self.of_triangle[triangle]
    }

    #[inline]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.neighbours[node]
    }

    /// The end of a link at `at`, on the floor that is nearest to `height`.
    pub fn link_end_at(&self, at: glam::Vec2, height: f32) -> Option<u32> {
        const SAME: f32 = 0.3;
        let ends = (self.first_link_end..self.count() as u32)
            .filter(|&node| self.get(node).spot.at.distance(at) < SAME);
        ends.min_by(|&a, &b| {
            (self.get(a).point.y - height).abs().total_cmp(&(self.get(b).point.y - height).abs())
        })
    }

    /// The nodes from which a link leads to `node`, each with what the crossing costs.
    #[inline]
    pub fn links_into(&self, node: u32) -> &[(u32, f32)] {
        &self.links_into[node]
    }
}

/// Groups the triangles' corners, numbered three to a triangle, that meet across open sides.
/// Two pieces that touch at one point only therefore get a node each.
fn shared_corners(ground: &Ground) -> Vec<Vec<usize>> {
    let mut joined = DisjointSet::with_len(3 * ground.triangles.len());
    for (index, triangle) in ground.triangles.iter().enumerate() {
        for side in 0..3 {
            let Side::Open(beyond) = triangle.sides[side] else { continue };
            for corner in [side, (side + 1) % 3] {
                let mut theirs = ground.triangle(beyond).corners.iter();
                if let Some(same) = theirs.position(|&at| at == triangle.corners[corner]) {
                    joined.join(3 * index + corner, 3 * beyond as usize + same);
                }
            }
        }
    }
    joined.sets()
}
