//! The nodes at which one body can stand.

use std::collections::VecDeque;
use std::f32::consts::FRAC_1_SQRT_2;

use crate::body::Body;
use crate::lattice::{Lattice, PITCH};
use crate::terrain::Terrain;

/// Metres by which a corner may poke out between the points at which its walls were found.
const CORNER: f32 = 0.02;
/// Metres all round, and overhead, that make a node roomy.
const SPARE: f32 = 0.25;

pub(crate) struct Clearance<'a> {
    pub lattice: &'a Lattice,
    radius: f32,
    height: f32,
    /// For each node, the metres to the nearest wall, as far as that matters. Negative where it is closed.
    room: Vec<f32>,
}

impl<'a> Clearance<'a> {
    /// Where the body surely can.
    pub fn sure(lattice: &'a Lattice, terrain: &dyn Terrain, body: Body) -> Self {
        let Body { height, width } = body.at_most();
        Self::new(lattice, terrain, width / 2.0 + CORNER, height, true)
    }

    /// Where it may be able to. Any way has a chain of nodes within half a diagonal of it.
    pub fn possible(lattice: &'a Lattice, terrain: &dyn Terrain, body: Body) -> Self {
        let Body { height, width } = body.at_least();
        Self::new(lattice, terrain, (width / 2.0 - PITCH * FRAC_1_SQRT_2).max(0.0), height, false)
    }

    /// Spreads each point of a wall over the floor that it bounds, for as far as it is the nearest.
    fn new(lattice: &'a Lattice, terrain: &dyn Terrain, radius: f32, height: f32, is_sure: bool) -> Self {
        let nodes = &lattice.nodes;
        let mut room = vec![if is_sure { radius + SPARE } else { radius }; nodes.len()];
        let walls = lattice.walls.iter().filter(|it| is_sure || !it.is_doubtful);
        let mut open: VecDeque<_> = walls.map(|it| (it.node, it.at)).collect();
        for (index, node) in nodes.iter().enumerate() {
            if node.headroom() < height {
                for direction in 0..4 {
                    if let Some(next) = node.next(direction).filter(|&it| nodes[it].headroom() >= height) {
                        let edge =
                            nodes[next].edge(terrain, (direction + 2) % 4, |it| it.ceiling - it.y >= height);
                        open.push_back((next, edge));
                    }
                }
            }
            if node.headroom() < height || is_sure && node.floor.is_doubtful {
                room[index] = -1.0;
            }
        }
        for &(node, wall) in &open {
            room[node] = room[node].min(nodes[node].at.distance(wall));
        }
        while let Some((node, wall)) = open.pop_front() {
            if nodes[node].at.distance(wall) > room[node] {
                continue;
            }
            for next in nodes[node].neighbours() {
                let distance = nodes[next].at.distance(wall);
                if distance < room[next] {
                    room[next] = distance;
                    open.push_back((next, wall));
                }
            }
        }
        Self { lattice, radius, height, room }
    }

    pub fn is_open(&self, node: usize) -> bool {
        self.room[node] >= self.radius
    }

    /// Whether the body surely stands there with room to spare.
    pub fn is_roomy(&self, node: usize) -> bool {
        self.room[node] >= self.radius + SPARE && self.lattice.nodes[node].headroom() >= self.height + SPARE
    }

    /// The next node in a direction, if it is open.
    pub fn next(&self, node: usize, direction: usize) -> Option<usize> {
        self.lattice.nodes[node].next(direction).filter(|&it| self.is_open(it))
    }

    /// Marks the nodes that open ones join to `from`, but for those marked before. Returns how many they are.
    pub fn flood(&self, from: usize, marks: &mut [u32], mark: u32) -> usize {
        if marks[from] != 0 {
            return 0;
        }
        let (mut open, mut count) = (vec![from], 0);
        marks[from] = mark;
        while let Some(node) = open.pop() {
            count += 1;
            for next in self.lattice.nodes[node].neighbours() {
                if marks[next] == 0 && self.is_open(next) {
                    marks[next] = mark;
                    open.push(next);
                }
            }
        }
        count
    }
}
