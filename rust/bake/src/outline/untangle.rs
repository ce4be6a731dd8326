//! Gives corners back to outlines that simplifying has made cross, flip or pass over a hole. At the worst they
//! return to the grid, where they are sound.

use std::collections::BTreeSet;

use glam::{I64Vec2, IVec2};

use super::simplify::worst;
use super::{Corner, Outlines, Ring};

/// An area that has been mended so many times returns to the grid.
const MOST_ROUNDS: usize = 48;
/// A corner returns to the grid by halves, until it is within so many units.
const LEAST_MOVE: i32 = 16;
/// A segment that misses its corners by less than this share of their tolerance, squared, is on a straight line.
const LEAST_BEND: f32 = 0.02;

/// A side of a simplified ring.
struct Segment<'a> {
    ring: &'a Ring,
    span: [usize; 2],
    corners: [usize; 2],
    ends: [I64Vec2; 2],
}

#[derive(Clone, Copy)]
enum Mend {
    Keep(usize),
    ToGrid(usize),
}

pub fn untangle(Outlines { corners, rings }: &mut Outlines) {
    let (mut waiting, mut rounds) = (BTreeSet::from_iter(0..rings.len()), vec![0; rings.len()]);
    while !waiting.is_empty() {
        while let Some(area) = waiting.pop_first() {
            let mut mends = mends(&rings[area], corners);
            rounds[area] += usize::from(!mends.is_empty());
            if rounds[area] > MOST_ROUNDS {
                let all = rings[area].iter().flat_map(|ring| &ring.corners);
                mends = all.flat_map(|&corner| [Mend::Keep(corner), Mend::ToGrid(corner)]).collect();
            }
            apply(mends, corners, &mut waiting);
        }
        apply(mend_twins(rings, corners), corners, &mut waiting);
    }
}

/// Adds the areas that it changes to `waiting`.
fn apply(mends: Vec<Mend>, corners: &mut [Corner], waiting: &mut BTreeSet<usize>) {
    for mend @ (Mend::Keep(index) | Mend::ToGrid(index)) in mends {
        let corner = &mut corners[index];
        match mend {
            Mend::Keep(_) if !corner.is_kept => corner.is_kept = true,
            Mend::ToGrid(_) if corner.place != corner.safe_place => {
                let rest = (corner.place - corner.safe_place) / 2;
                let is_near = rest.abs().max_element() < LEAST_MOVE;
                corner.place = corner.safe_place + if is_near { IVec2::ZERO } else { rest };
            }
            _ => continue,
        }
        waiting.extend(corner.areas.iter().map(|&area| area as usize));
    }
}

/// Two stretches between the same corners must not become one side, or the floors along them would join.
fn mend_twins(rings: &[Vec<Ring>], corners: &[Corner]) -> Vec<Mend> {
    let mut all: Vec<_> = rings.iter().flatten().flat_map(|ring| segments(ring, corners)).collect();
    let ends = |&Segment { corners: [a, b], .. }: &Segment| [a.min(b), a.max(b)];
    let stretch = |it: &Segment| (it.span[0] + 1..it.span[1]).map(|position| it.ring.at(position)).min();
    all.sort_by_key(ends);
    let twins = all.chunk_by(|a, b| ends(a) == ends(b));
    let twins = twins.filter(|twins| twins[1..].iter().any(|it| stretch(it) != stretch(&twins[0])));
    twins.flat_map(|twins| mend(twins.iter(), corners)).collect()
}

fn mends(rings: &[Ring], corners: &[Corner]) -> Vec<Mend> {
    let by_ring: Vec<_> = rings.iter().map(|ring| segments(ring, corners)).collect();
    let mut mends = Vec::new();
    for (ring, segments) in rings.iter().zip(&by_ring) {
        let area: i64 = segments.iter().map(|it| it.ends[0].perp_dot(it.ends[1])).sum();
        if area == 0 || (area < 0) != ring.is_hole {
            mends.extend(mend(segments.iter(), corners));
        }
    }
    if mends.is_empty() {
        mends = mend_crossings(by_ring.iter().flatten().collect(), corners);
    }
    if mends.is_empty() {
        mends = mend_pinches(&by_ring, corners);
    }
    if mends.is_empty() {
        for hole in by_ring.iter().filter(|segments| segments[0].ring.is_hole) {
            mends.extend(mend_stray_hole(hole, &by_ring, corners));
        }
    }
    mends
}

fn segments<'a>(ring: &'a Ring, corners: &[Corner]) -> Vec<Segment<'a>> {
    let segment = |span: [usize; 2]| {
        let own = span.map(|position| ring.at(position));
        Segment { ring, span, corners: own, ends: own.map(|corner| corners[corner].place.as_i64vec2()) }
    };
    ring.spans(corners).into_iter().map(segment).collect()
}

/// Splits the segments that cut a bend. If none does, moves their ends towards the grid, or else splits any.
fn mend<'a>(segments: impl Iterator<Item = &'a Segment<'a>> + Clone, corners: &[Corner]) -> Vec<Mend> {
    let splits = |least_miss: f32| -> Vec<_> {
        let misses = segments.clone().filter_map(|it| Some((it.ring, worst(it.ring, corners, it.span)?)));
        misses
            .filter(|(_, miss)| miss.1 >= least_miss)
            .map(|(ring, miss)| Mend::Keep(ring.at(miss.0)))
            .collect()
    };
    let mut mends = splits(LEAST_BEND);
    if mends.is_empty() {
        let ends = segments.clone().flat_map(|segment| segment.corners);
        mends.extend(ends.filter(|&end| corners[end].place != corners[end].safe_place).map(Mend::ToGrid));
    }
    if mends.is_empty() { splits(0.0) } else { mends }
}

fn mend_crossings(mut segments: Vec<&Segment>, corners: &[Corner]) -> Vec<Mend> {
    segments.sort_by_key(|segment| segment.min().x);
    let mut mends = Vec::new();
    for (index, &own) in segments.iter().enumerate() {
        if own.ends[0] == own.ends[1] {
            mends.extend(mend([own].into_iter(), corners));
            continue;
        }
        let (min, max) = (own.min(), own.max());
        for &other in segments[index + 1..].iter().take_while(|other| other.min().x <= max.x) {
            if other.min().y <= max.y && min.y <= other.max().y && own.meets(other) {
                mends.extend(mend([own, other].into_iter(), corners));
            }
        }
    }
    mends
}

/// Round a corner at which an area touches itself, sides must arrive and leave by turns.
fn mend_pinches(rings: &[Vec<Segment>], corners: &[Corner]) -> Vec<Mend> {
    let mut spokes = Vec::new();
    for ring in rings {
        for (index, segment) in ring.iter().enumerate() {
            let round = [ring.len() - 1, 0, 1].map(|step| &ring[(index + step) % ring.len()]);
            let heading = |end: usize| segment.ends[1 - end] - segment.ends[end];
            spokes.extend([0, 1].map(|end| (segment.corners[end], heading(end), end, round)));
        }
    }
    let half = |heading: I64Vec2| (heading.y, heading.x) < (0, 0);
    spokes.sort_by(|a, b| (a.0, half(a.1), 0).cmp(&(b.0, half(b.1), a.1.perp_dot(b.1))));
    let hubs = spokes.chunk_by(|a, b| a.0 == b.0);
    let twisted = hubs.filter(|hub| hub.windows(2).any(|pair| pair[0].2 == pair[1].2));
    twisted.flat_map(|hub| mend(hub.iter().flat_map(|spoke| spoke.3), corners)).collect()
}

/// A hole must lie in the outer ring, and in no other hole.
fn mend_stray_hole(hole: &[Segment], all: &[Vec<Segment>], corners: &[Corner]) -> Vec<Mend> {
    let doubled = hole[0].ends[0] + hole[0].ends[1];
    let others = all.iter().filter(|ring| !std::ptr::eq(ring.as_slice(), hole)).flatten();
    if others.clone().map(|segment| segment.winding(doubled)).sum::<i32>() == 1 {
        return Vec::new();
    }
    let passes_over = |segment: &&Segment| {
        let places =
            (segment.span[0]..=segment.span[1]).map(|it| corners[segment.ring.at(it)].place.as_i64vec2());
        let (min, max) =
            places.fold((I64Vec2::MAX, I64Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        (2 * min).cmple(doubled).all() && doubled.cmple(2 * max).all()
    };
    mend(others.filter(passes_over).chain(hole), corners)
}

impl Segment<'_> {
    fn min(&self) -> I64Vec2 {
        self.ends[0].min(self.ends[1])
    }

    fn max(&self) -> I64Vec2 {
        self.ends[0].max(self.ends[1])
    }

    /// Whether two segments whose bounds meet have any point in common but one shared corner.
    fn meets(&self, other: &Self) -> bool {
        for (own, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if self.corners[own] == other.corners[theirs] {
                let (a, b) = (self.ends[1 - own] - self.ends[own], other.ends[1 - theirs] - self.ends[own]);
                return a.perp_dot(b) == 0 && a.dot(b) > 0;
            }
        }
        let straddles = |[from, to]: [I64Vec2; 2], ends: [I64Vec2; 2]| {
            ends.iter().map(|end| (to - from).perp_dot(end - from).signum()).product::<i64>() <= 0
        };
        straddles(self.ends, other.ends) && straddles(other.ends, self.ends)
    }

    /// What it adds to the winding number of a point, whose coordinates are doubled.
    fn winding(&self, doubled: I64Vec2) -> i32 {
        let [from, to] = self.ends.map(|end| 2 * end - doubled);
        match (from.y <= 0, to.y <= 0) {
            (true, false) if from.perp_dot(to) > 0 => 1,
            (false, true) if from.perp_dot(to) < 0 => -1,
            _ => 0,
        }
    }
}
