//! Cuts a long way short. A search over the rooms finds the first stage, and only that is searched finely.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use crate::nav::ground::{Ground, Spot, Walkable};
use crate::nav::size::AlikeSizes;

/// A way is cut only if it is this many stages long.
const WORTH_CUTTING: f32 = 1.5;

#[derive(Clone, Copy)]
struct Mark {
    /// From the target to `at`, by which the room is left.
    distance: f32,
    at: Vec2,
    /// Any spot in the room.
    spot: Spot,
    /// The first node in the next room.
    onward: Option<u32>,
    is_settled: bool,
}

/// Where a stage ends.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub node: u32,
    /// About how many metres are left from there.
    pub left: f32,
}

/// Scratch.
#[derive(Default)]
pub(super) struct Stages {
    /// For each room.
    marks: Vec<Option<Mark>>,
    seen: Vec<u32>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Stages {
    pub fn fit(&mut self, ground: &Ground) {
        let rooms = ground.summary().rooms.max(1);
        self.seen.drain(..).for_each(|room| self.marks[room as usize] = None);
        self.marks.resize(rooms, None);
        self.seen.reserve(rooms);
        self.open.reserve(4 * rooms);
    }

    /// Finds the rooms from `asker` to `target`, and returns the work that it took.
    pub fn search(&mut self, ground: Walkable, [asker, target]: [Spot; 2], sizes: &mut AlikeSizes) -> usize {
        self.seen.drain(..).for_each(|room| self.marks[room as usize] = None);
        self.open.clear();
        let (goal, summary, mut work) = (ground.room_at(asker), ground.summary(), 0);
        let first = Mark { distance: 0.0, at: target.at, spot: target, onward: None, is_settled: false };
        self.offer(ground.room_at(target), first, 0.0);
        while let Some(Reverse((_, room))) = self.open.pop().filter(|it| it.0.1 != goal) {
            let Some(mark) = self.marks[room as usize].filter(|it| !it.is_settled) else { continue };
            self.marks[room as usize] = Some(Mark { is_settled: true, ..mark });
            for door in
                ground.doors_at(mark.spot).iter().filter(|it| sizes.try_passage(it.clearance, ground.size))
            {
                let [spot, own] = door.nodes.map(|node| ground.node(node).spot);
                let rate = ground.triangle(own.triangle).cost / summary.cheapest;
                let distance = mark.distance + rate * mark.at.distance(door.at);
                let next =
                    Mark { distance, at: door.at, spot, onward: Some(door.nodes[1]), is_settled: false };
                self.offer(ground.room_at(spot), next, door.at.distance(asker.at));
                work += 1;
            }
        }
        work
    }

    /// That of the last search which is at least so many `metres` long, unless the whole way is little longer.
    /// `passes` is told a spot in each of its rooms.
    pub fn first(
        &self,
        ground: &Ground,
        asker: Spot,
        metres: f32,
        mut passes: impl FnMut(Spot),
    ) -> Option<Stage> {
        let mut mark =
            self.marks[ground.room_at(asker) as usize].filter(|it| it.distance > WORTH_CUTTING * metres)?;
        let whole = mark.distance;
        passes(asker);
        loop {
            let (node, left) = (mark.onward?, mark.distance);
            passes(ground.node(node).spot);
            if whole - left > metres {
                return Some(Stage { node, left });
            }
            mark = self.marks[ground.room_at(ground.node(node).spot) as usize]?;
        }
    }

    fn offer(&mut self, room: u32, offered: Mark, onward: f32) {
        let mark = &mut self.marks[room as usize];
        if mark.is_none_or(|it| !it.is_settled && offered.distance < it.distance) {
            self.seen.extend(mark.replace(offered).is_none().then_some(room));
            self.open.push(Reverse(((offered.distance + onward).to_bits(), room)));
        }
    }
}
