//! Nodes on every floor, joined wherever anyone at all may be able to step, and the walls between them.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::terrain::{Floor, HIGHEST_STEP, LEAST_HEADROOM, SURE_STEP, Terrain};

/// Metres between nodes.
pub(crate) const PITCH: f32 = 0.1;
/// Each is a quarter turn on from the last.
pub(crate) const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Halvings of the pitch by which a wall is found.
const HALVINGS: u32 = 4;
/// The part of the pitch by which the nodes are kept off the round numbers at which levels have their walls.
const OFFSET: f32 = 0.4713;
/// Metres under a ceiling at which a ray passes.
const UNDER_CEILING: f32 = 0.01;
const NO_NODE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub at: Vec2,
    pub floor: Floor,
    neighbours: [u32; 4],
}

impl Node {
    pub fn point(&self) -> Vec3 {
        Vec3::new(self.at.x, self.floor.y, self.at.y)
    }

    pub fn headroom(&self) -> f32 {
        self.floor.ceiling - self.floor.y
    }

    pub fn next(&self, direction: usize) -> Option<usize> {
        Some(self.neighbours[direction % 4]).filter(|&it| it != NO_NODE).map(|it| it as usize)
    }

    pub fn neighbours(&self) -> impl Iterator<Item = usize> {
        self.neighbours.into_iter().filter(|&it| it != NO_NODE).map(|it| it as usize)
    }

    /// Where, on the way to the next node, the floors that `is_fit` end.
    pub fn edge(&self, terrain: &dyn Terrain, direction: usize, is_fit: impl Fn(Floor) -> bool) -> Vec2 {
        let (mut inside, mut outside) = (self.at, self.at + PITCH * DIRECTIONS[direction].as_vec2());
        for _ in 0..HALVINGS {
            let (middle, mut fits) = (inside.midpoint(outside), false);
            terrain
                .floors(middle, &mut |it| fits |= (it.y - self.floor.y).abs() <= HIGHEST_STEP && is_fit(it));
            *(if fits { &mut inside } else { &mut outside }) = middle;
        }
        inside.midpoint(outside)
    }
}

/// A point of a wall or a ledge, next to a node.
#[derive(Clone, Copy)]
pub(crate) struct Wall {
    pub node: usize,
    pub at: Vec2,
    /// A bake may take it for a step.
    pub is_doubtful: bool,
}

pub(crate) struct Lattice {
    pub nodes: Vec<Node>,
    pub walls: Vec<Wall>,
    origin: Vec2,
    size: IVec2,
    /// For each column its first node, and then the number of nodes.
    firsts: Vec<u32>,
}

impl Lattice {
    pub fn new(terrain: &dyn Terrain) -> Self {
        let [low, high] = terrain.bounds();
        let (origin, size) = (low + OFFSET * PITCH, ((high - low) / PITCH).ceil().as_ivec2());
        let mut lattice = Self { nodes: Vec::new(), walls: Vec::new(), origin, size, firsts: vec![0] };
        for z in 0..size.y {
            for x in 0..size.x {
                let at = origin + PITCH * IVec2::new(x, z).as_vec2();
                terrain.floors(at, &mut |floor| {
                    lattice.nodes.push(Node { at, floor, neighbours: [NO_NODE; 4] })
                });
                lattice.firsts.push(lattice.nodes.len() as u32);
            }
        }
        for node in 0..lattice.nodes.len() {
            (0..2).for_each(|direction| lattice.join(terrain, node, direction));
        }
        for node in 0..lattice.nodes.len() {
            for direction in 0..4 {
                if let Some(wall) = lattice.wall(terrain, node, direction) {
                    lattice.walls.push(wall);
                }
            }
        }
        lattice
    }

    pub fn column_of(&self, at: Vec2) -> IVec2 {
        ((at - self.origin) / PITCH + 0.5).as_ivec2()
    }

    fn column(&self, column: IVec2) -> std::ops::Range<usize> {
        if column.cmplt(IVec2::ZERO).any() || column.cmpge(self.size).any() {
            return 0..0;
        }
        let index = (column.y * self.size.x + column.x) as usize;
        self.firsts[index] as usize..self.firsts[index + 1] as usize
    }

    /// The node under the feet of someone at `point`.
    pub fn node_at(&self, point: Vec3) -> Option<usize> {
        self.column(self.column_of(point.xz()))
            .find(|&it| (self.nodes[it].floor.y - point.y).abs() <= HIGHEST_STEP)
    }

    /// The nodes within `reach` of `point`, through walls too.
    pub fn around(&self, point: Vec3, reach: f32) -> impl Iterator<Item = usize> {
        let (low, high) = (self.column_of(point.xz() - reach), self.column_of(point.xz() + reach));
        let columns = (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)));
        columns
            .flat_map(|it| self.column(it))
            .filter(move |&it| self.nodes[it].point().distance(point) <= reach)
    }

    fn join(&mut self, terrain: &dyn Terrain, index: usize, direction: usize) {
        let node = self.nodes[index];
        for other in self.column(self.column_of(node.at) + DIRECTIONS[direction]) {
            let next = self.nodes[other];
            let (floor, ceiling) =
                (node.floor.y.max(next.floor.y), node.floor.ceiling.min(next.floor.ceiling));
            let knees = (floor + HIGHEST_STEP).min(ceiling - UNDER_CEILING);
            if (next.floor.y - node.floor.y).abs() <= HIGHEST_STEP
                && ceiling - floor >= LEAST_HEADROOM
                && terrain.hit(node.point().with_y(knees), next.point().with_y(knees)).is_none()
            {
                self.nodes[index].neighbours[direction] = other as u32;
                self.nodes[other].neighbours[direction + 2] = index as u32;
            }
        }
    }

    fn wall(&self, terrain: &dyn Terrain, index: usize, direction: usize) -> Option<Wall> {
        let node = &self.nodes[index];
        let Some(next) = node.next(direction).map(|it| &self.nodes[it]) else {
            let knees = node.point() + HIGHEST_STEP * Vec3::Y;
            let edge = node.edge(terrain, direction, |_| true);
            let share = terrain.hit(knees, Vec3::new(edge.x, knees.y, edge.y)).unwrap_or(1.0);
            return Some(Wall { node: index, at: node.at.lerp(edge, share), is_doubtful: false });
        };
        let is_sure = |floor: Floor| !floor.is_doubtful && (floor.y - node.floor.y).abs() <= SURE_STEP;
        // Two steps with a tread of under two pitches between them may pass for one.
        let after = next.next(direction).map_or(next, |it| &self.nodes[it]);
        let is_high = (after.floor.y - node.floor.y).abs() > SURE_STEP;
        let is_doubtful = is_high || !is_sure(next.floor) || terrain.may_hinder(node.point(), next.point());
        is_doubtful.then(|| Wall { node: index, at: node.edge(terrain, direction, is_sure), is_doubtful })
    }
}
