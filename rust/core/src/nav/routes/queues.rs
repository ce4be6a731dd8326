//! Which opening someone on a route is waiting for.

use super::jams::Opening;
use super::{DestinationId, Progress, Routes, TARGET};
use crate::base::plan::nearest_on_segment;
use crate::nav::ground::{Ground, Section, Spot, Walkable};

/// Legs, and metres, of the way ahead that are searched.
const LEGS: usize = 4;
const LONGEST_QUEUE: f32 = 12.0;
/// An opening counts as wider by this share of its distance.
const FAR_OFF: f32 = 0.3;
/// Metres.
const NARROWEST: f32 = 0.5;
const WIDEST: f32 = 10.0;

impl Routes {
    /// The opening that someone who is held up at `from` waits for.
    pub fn awaited(
        &self,
        ground: &Ground,
        id: DestinationId,
        progress: Progress,
        from: Spot,
    ) -> Option<Opening> {
        let (corner, ground) = (progress.corner()?, ground.walkable(progress.size()));
        let opening = self.opening_ahead(ground, id, from, corner)?;
        // The side of a triangle can run along a corridor, and be much longer than that is wide.
        let across = (self.corner_spot(&ground, id, corner).at - from.at).normalize_or_zero().perp();
        let here: f32 =
            [across, -across].map(|side| ground.free_run(from, side, WIDEST, f32::MAX)).iter().sum();
        Some(Opening { width: opening.width.min(here).max(NARROWEST), ..opening })
    }

    /// The same, with its width as it is cut.
    pub fn next_opening(
        &self,
        ground: &Ground,
        id: DestinationId,
        progress: Progress,
        from: Spot,
    ) -> Option<Opening> {
        self.opening_ahead(ground.walkable(progress.size()), id, from, progress.corner()?)
    }

    /// Counts someone who has waited for `opening` for the last `seconds`.
    pub fn report_jam(&mut self, opening: Opening, seconds: f32) {
        self.jams.report(opening, seconds, self.now);
    }

    /// The narrowest opening on the way from `from` by `corner`.
    pub(super) fn opening_ahead(
        &self,
        ground: Walkable,
        id: DestinationId,
        mut from: Spot,
        mut corner: u32,
    ) -> Option<Opening> {
        let (mut narrowest, mut walked) = ((f32::INFINITY, None), 0.0);
        for _ in 0..LEGS {
            let to = self.corner_spot(&ground, id, corner);
            let (length, mut last) = (from.at.distance(to.at), from.triangle);
            ground.trace_while(from, to.at, |index, [entered, _]| {
                let between = [std::mem::replace(&mut last, index), index];
                let (at, distance) = (from.at.lerp(to.at, entered), walked + entered * length);
                // Nothing further on can be narrower.
                let may_win = NARROWEST + FAR_OFF * distance < narrowest.0;
                if between[0] == index || !may_win {
                    return may_win;
                }
                let triangle = ground.triangle(index);
                let miss = |[a, b]: [_; 2]| nearest_on_segment(at, a, b).distance_squared(at);
                let nearer = |a, b| if miss(a) <= miss(b) { a } else { b };
                let [a, b] = nearer(triangle.side(0), nearer(triangle.side(1), triangle.side(2)));
                let width = (a.distance(b) + 2.0 * triangle.inset).max(NARROWEST);
                if width + FAR_OFF * distance < narrowest.0 {
                    let axis = (b - a).perp().normalize_or_zero();
                    let section = Section {
                        middle: a.midpoint(b),
                        axis: axis * axis.dot(triangle.centre() - a).signum(),
                        width,
                    };
                    narrowest =
                        (width + FAR_OFF * distance, Some(Opening { between, width, distance, section }));
                }
                true
            });
            walked += length;
            let step =
                self.fields.step(&ground, self.destinations[id.0 as usize].plan(ground.size).field, corner);
            match step.filter(|step| {
                !step.is_link && walked < LONGEST_QUEUE && NARROWEST + FAR_OFF * walked < narrowest.0
            }) {
                Some(step) => (from, corner) = (to, step.next),
                None => break,
            }
        }
        narrowest.1
    }

    pub(super) fn corner_spot(&self, ground: &Ground, id: DestinationId, corner: u32) -> Spot {
        if corner == TARGET { self.spot(id) } else { ground.node(corner).spot }
    }
}
