//! Turns the people of one sector into instances of looks. It keeps nothing of those whom no camera sees.

use gentio_figures::Look;
use rustc_hash::FxHashMap;

use crate::animator::{self, Animator, Frame};
use crate::batch::Batch;
use crate::clip_table::ClipTable;
use crate::face;
use crate::instance::{INSTANCE_FLOATS, Instance, instance};
use crate::person::{TINY, VisiblePerson};
use crate::tiers::{IMPOSTOR, TIERS, TierChoice, TierCosts};

/// Seconds for which instances are shown, up to which they are brief.
const BRIEF: f32 = 0.11;

/// What it takes to make instances of a look.
pub struct LookInfo {
    pub table: ClipTable,
    pub costs: TierCosts,
    /// Heights from its feet within which all of it stays.
    reach: f32,
}

impl LookInfo {
    pub fn of(look: &Look) -> Self {
        let picture = look.impostor.cell.as_vec2().length() / 2.0 / look.impostor.density;
        Self { table: ClipTable::of(look), costs: TierCosts::of(look), reach: look.impostor.middle + picture }
    }
}

/// One look's instances, by tier.
#[derive(Default)]
pub struct LookBatches {
    pub seen: [Batch<INSTANCE_FLOATS>; TIERS],
    pub shadows: [Batch<INSTANCE_FLOATS>; TIERS],
}

/// What one filling is for.
#[derive(Clone, Copy)]
pub struct Moment {
    /// Seconds since the crowd's start, and for which it will be shown.
    pub time: f64,
    pub lasts: f32,
    /// See [`TierCosts::choose`].
    pub squeeze: f32,
}

#[derive(Default)]
pub struct Instancer {
    /// By the look's number.
    pub batches: Vec<LookBatches>,
    animators: FxHashMap<i64, Animator>,
    time: f64,
    frame: u32,
}

impl Instancer {
    /// The seconds since the crowd's start at which the instances are where they say.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn fill(&mut self, people: &[VisiblePerson], looks: &[LookInfo], moment: Moment) {
        let Moment { time, lasts, squeeze } = moment;
        let seconds = (time - std::mem::replace(&mut self.time, time)).max(0.0) as f32;
        self.frame = self.frame.wrapping_add(1);
        let frame = Frame { number: self.frame, time, seconds };
        self.batches.resize_with(looks.len(), LookBatches::default);
        self.batches.iter_mut().flat_map(LookBatches::all).for_each(Batch::begin);
        let mut animated = 0;
        for person in people {
            let LookInfo { table, costs, reach } = &looks[person.look];
            let (face, playback) = if person.pixels * person.height < TINY {
                (0, animator::without_fades(person, table))
            } else {
                let animator = self.animators.entry(person.id).or_default();
                animator.advance(person, table, frame);
                animated += 1;
                (face::code(person, animator.kind(table), time), animator.playback(table))
            };
            let reach = reach * person.height + person.speed * (lasts + BRIEF);
            let instance = instance(person, face, playback, lasts < BRIEF);
            self.batches[person.look].put(person, instance, costs.choose(person, squeeze), reach);
        }
        self.batches.iter_mut().flat_map(LookBatches::all).for_each(Batch::end);
        // The sweep reads the whole table, so it waits until a fifth of those in it are no longer drawn.
        if self.animators.len() > animated + animated / 4 {
            self.animators.retain(|_, animator| animator.frame == self.frame);
            self.animators.shrink_to(2 * animated);
        }
    }
}

impl LookBatches {
    /// Those that are seen, then the shadows.
    pub fn all(&mut self) -> impl Iterator<Item = &mut Batch<INSTANCE_FLOATS>> {
        self.seen.iter_mut().chain(&mut self.shadows)
    }

    #[inline]
    fn put(&mut self, person: &VisiblePerson, mut instance: Instance, choice: TierChoice, reach: f32) {
        /// The place of the dissolve, and the value there that marks a shadow.
        const DISSOLVE: usize = 15;
        const SHADOW: f32 = 2.0;
        if let Some(tier) = choice.shadow {
            instance[DISSOLVE] = SHADOW;
            self.shadows[tier].put(person.id, instance, person.position, reach);
        }
        if let Some(tier) = choice.seen {
            instance[DISSOLVE] = choice.dissolve;
            self.seen[tier].put(person.id, instance, person.position, reach);
            if choice.dissolve > 0.0 {
                instance[DISSOLVE] = -choice.dissolve;
                self.seen[IMPOSTOR].put(person.id, instance, person.position, reach);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use gentio_figures::built_in::Figure;

    use super::*;

    #[test]
    fn those_who_have_gone_leave_no_room_taken() {
        let person =
            |id| VisiblePerson { id, height: 1.7, pixels: 100.0, is_in_view: true, ..Default::default() };
        let (mut instancer, looks) = (Instancer::default(), [LookInfo::of(&Figure::Dog.look())]);
        for (turn, count) in (0..).zip([650, 600, 650, 620, 660]) {
            let people: Vec<_> = (0..count).map(|id| person(1000 * turn + id)).collect();
            instancer.fill(&people, &looks, Moment { time: turn as f64, lasts: 0.0, squeeze: 1.0 });
            assert_eq!(instancer.animators.len(), people.len(), "in turn {turn}");
            assert!(instancer.animators.capacity() <= 4 * people.len(), "in turn {turn}");
        }
    }
}
