//! Turns the people of one sector into instances of looks. It keeps nothing of those whom no camera sees.

use std::collections::BTreeMap;

use gentio_core::Prop;
use gentio_figures::Look;
use rustc_hash::FxHashMap;

use crate::animator::Frame;
use crate::batch::Batch;
use crate::clip_table::ClipTable;
use crate::face;
use crate::instance::{INSTANCE_FLOATS, Instance, instance, with_dissolve};
use crate::person::{TINY, VisiblePerson};
use crate::posture::{Poser, Posture};
use crate::surroundings::Surroundings;
use crate::tiers::{IMPOSTOR, TIERS, TierChoice, TierCosts};

/// Seconds for which instances are shown, up to which they are brief.
const BRIEF: f32 = 0.11;

/// A shadow cannot fade, so it goes once this much of its person has.
const HALF_GONE: f32 = 0.5;

/// What it takes to make instances of a look.
pub struct LookInfo {
    pub table: ClipTable,
    pub costs: TierCosts,
    /// Heights from its feet within which all of it stays.
    reach: f32,
}

impl LookInfo {
    pub fn of(look: &Look) -> Self {
        let reach = look.impostor.reels.iter().map(|it| it.middle + it.extent().length()).fold(0.0, f32::max);
        Self { table: ClipTable::of(look), costs: TierCosts::of(look), reach }
    }
}

/// One look's instances, by tier.
#[derive(Default)]
pub struct LookBatches {
    pub seen: [Batch<INSTANCE_FLOATS>; TIERS],
    pub shadows: [Batch<INSTANCE_FLOATS>; TIERS],
    /// Those who carry each: as they are seen, and as their shadows.
    pub props: BTreeMap<Prop, [Batch<INSTANCE_FLOATS>; 2]>,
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
    posers: FxHashMap<i64, Poser>,
    time: f64,
    frame: u32,
}

impl Instancer {
    /// The seconds since the crowd's start at which the instances are where they say.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn fill(
        &mut self,
        people: &[VisiblePerson],
        looks: &[LookInfo],
        moment: Moment,
        round: &impl Surroundings,
    ) {
        let Moment { time, lasts, squeeze } = moment;
        let seconds = (time - std::mem::replace(&mut self.time, time)).max(0.0) as f32;
        self.frame = self.frame.wrapping_add(1);
        let frame = Frame { number: self.frame, time, seconds };
        self.batches.resize_with(looks.len(), LookBatches::default);
        self.batches.iter_mut().flat_map(LookBatches::all).for_each(Batch::begin);
        let mut animated = 0;
        for person in people {
            let LookInfo { table, costs, reach } = &looks[person.look];
            let (face, posture) = if person.size() < TINY {
                (0, Posture::plain(person, table, time))
            } else {
                let posture = self.posers.entry(person.id).or_default().advance(person, table, frame, round);
                animated += 1;
                (face::code(person, posture.kind(table), time), posture)
            };
            let reach = reach * person.height + person.speed * (lasts + BRIEF);
            let (instance, choice) =
                (instance(person, face, &posture, lasts < BRIEF), costs.choose(person, squeeze));
            let batches = &mut self.batches[person.look];
            if choice.has_props {
                round.visit_props(person.id, |prop, more| {
                    batches.put_prop(prop, person, instance, reach + more)
                });
            }
            batches.put(person, instance, choice, reach);
        }
        for batches in &mut self.batches {
            batches.all().for_each(Batch::end);
            batches.props.retain(|_, both| both.iter().any(|it| !it.instances.is_empty()));
        }
        // The sweep reads the whole table, so it waits until a fifth of those in it are no longer drawn.
        if self.posers.len() > animated + animated / 4 {
            self.posers.retain(|_, poser| poser.frame == self.frame);
            self.posers.shrink_to(2 * animated);
        }
    }
}

impl LookBatches {
    fn all(&mut self) -> impl Iterator<Item = &mut Batch<INSTANCE_FLOATS>> {
        self.seen.iter_mut().chain(&mut self.shadows).chain(self.props.values_mut().flatten())
    }

    #[inline]
    fn put(&mut self, person: &VisiblePerson, instance: Instance, choice: TierChoice, reach: f32) {
        let put = |batch: &mut Batch<INSTANCE_FLOATS>, dissolve| {
            batch.put(person.id, with_dissolve(instance, dissolve), person.position, reach);
        };
        if let Some(tier) = choice.shadow.filter(|_| person.absence < HALF_GONE) {
            put(&mut self.shadows[tier], None);
        }
        if let Some(tier) = choice.seen {
            put(
                &mut self.seen[tier],
                Some(if person.absence > 0.0 { person.absence } else { choice.dissolve }),
            );
            if choice.dissolve > 0.0 && person.absence == 0.0 {
                put(&mut self.seen[IMPOSTOR], Some(-choice.dissolve));
            }
        }
    }

    fn put_prop(&mut self, prop: &Prop, person: &VisiblePerson, instance: Instance, reach: f32) {
        let both = self.props.entry(prop.clone()).or_insert_with(|| {
            let mut both: [Batch<INSTANCE_FLOATS>; 2] = Default::default();
            both.iter_mut().for_each(Batch::begin);
            both
        });
        let wanted = [
            (person.is_in_view, Some(person.absence)),
            (person.casts_shadow && person.absence < HALF_GONE, None),
        ];
        for (batch, (_, dissolve)) in both.iter_mut().zip(wanted).filter(|it| it.1.0) {
            batch.put(person.id, with_dissolve(instance, dissolve), person.position, reach);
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
            instancer.fill(&people, &looks, Moment { time: turn as f64, lasts: 0.0, squeeze: 1.0 }, &());
            assert_eq!(instancer.posers.len(), people.len(), "in turn {turn}");
            assert!(instancer.posers.capacity() <= 4 * people.len(), "in turn {turn}");
        }
    }
}
