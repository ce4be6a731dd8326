//! Finds the rows among a place's seats: where each is entered, and in what order it fills.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Post;
use crate::nav::ground::{Spot, Walkable};

/// Metres: the most between two seats of a row, across it and along their facing, and in height.
const BESIDE: Vec3 = Vec3::new(1.1, 0.3, 0.35);
/// Metres within which the next row leaves only a lane.
const NEXT_ROW: f32 = 1.6;
/// Fewer seats than this are a bench, which anyone walks round.
const SHORTEST: usize = 4;
/// Metres beyond its last seat at which a row is entered.
const GATE: f32 = 0.9;
/// Metres that someone walks further for a seat that is one nearer the middle, so that nobody has to pass them.
const PER_SEAT: f32 = 1.5;
/// Seats are looked at only so far in a heap of them.
const MOST_NEAR: usize = 32;

/// How a seat of a row is reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// The next post towards the nearer end.
    pub outward: Option<u16>,
    /// Just beyond that end.
    pub gate: Spot,
}

/// Gives each of `posts`, which are seats, its row.
pub(super) fn find(posts: &mut [Post], ground: Walkable) {
    let seats = Seats::new(posts);
    let beside = |index: usize, side: f32| {
        let is_beside = |it: &(usize, Vec3)| it.1.abs().cmplt(BESIDE).all() && side * it.1.x > BESIDE.z / 2.0;
        seats.near(index).filter(is_beside).min_by(|a, b| a.1.x.abs().total_cmp(&b.1.x.abs())).map(|it| it.0)
    };
    let next = |index: usize, side: f32| beside(index, side).filter(|&it| beside(it, -side) == Some(index));
    let is_boxed_in =
        |&index: &usize| seats.near(index).any(|(_, it)| it.x.abs() < BESIDE.x && it.z.abs() > BESIDE.z);
    let rows: Vec<_> = (0..posts.len())
        .filter(|&it| next(it, -1.0).is_none())
        .map(|first| std::iter::successors(Some(first), |&it| next(it, 1.0)).collect::<Vec<_>>())
        .filter(|row| row.len() >= SHORTEST)
        .map(|row| (row.iter().any(is_boxed_in), row))
        .collect();
    for (is_boxed_in, row) in rows {
        let gate = |end: usize, side: f32| {
            let Post { spot, facing, .. } = posts[end];
            let trace = ground.trace(spot, spot.at + facing.perp() * side * GATE);
            trace.wall.is_none().then_some(trace.end)
        };
        let gates = [gate(row[0], -1.0), gate(row[row.len() - 1], 1.0)];
        let deepest = if gates.iter().all(Option::is_some) { row.len() / 2 } else { row.len() };
        for (place, &index) in row.iter().enumerate() {
            let ends = [(place, place.checked_sub(1)), (row.len() - 1 - place, Some(place + 1))];
            let open = ends.into_iter().zip(gates).filter_map(|(end, gate)| Some((end, gate?)));
            let Some(((depth, outward), gate)) = open.min_by_key(|it| it.0.0) else { continue };
            posts[index].row =
                Some(Row { outward: outward.and_then(|it| row.get(it)).map(|&it| it as u16), gate });
            posts[index].drawback = PER_SEAT * (deepest - depth) as f32 * f32::from(is_boxed_in);
        }
    }
}

struct Seats {
    /// Each with its facing.
    all: Vec<(Vec3, Vec2)>,
    cells: FxHashMap<IVec2, Vec<usize>>,
}

impl Seats {
    fn new(posts: &[Post]) -> Self {
        let all: Vec<_> = posts.iter().map(|it| (it.seat.unwrap_or_default(), it.facing)).collect();
        let mut cells = FxHashMap::<_, Vec<_>>::default();
        all.iter().enumerate().for_each(|(index, it)| cells.entry(cell(it.0)).or_default().push(index));
        Self { all, cells }
    }

    /// Those that face the same way, with their offsets to the right, upwards and ahead.
    fn near(&self, index: usize) -> impl Iterator<Item = (usize, Vec3)> {
        let (seat, facing) = self.all[index];
        let cells =
            (0..9).filter_map(move |it| self.cells.get(&(cell(seat) + IVec2::new(it % 3 - 1, it / 3 - 1))));
        cells.flat_map(|it| it.iter().take(MOST_NEAR)).filter_map(move |&other| {
            let (offset, is_alike) = (self.all[other].0 - seat, self.all[other].1.dot(facing) > 0.8);
            let local = Vec3::new(facing.perp_dot(offset.xz()), offset.y, facing.dot(offset.xz()));
            (is_alike && local.length() < NEXT_ROW).then_some((other, local))
        })
    }
}

fn cell(seat: Vec3) -> IVec2 {
    (seat.xz() / NEXT_ROW).floor().as_ivec2()
}
