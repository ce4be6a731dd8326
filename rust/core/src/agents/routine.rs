//! Where the people of a role go at which hour, and what they come to need.

use super::plain;
use crate::base::limits;
use crate::base::random::{self, Purpose};
use crate::base::validate::Validator;

const DAY: f64 = 24.0;
/// The most hours by which someone sets off before or after the schedule's hour.
const SCATTER: f64 = 0.75;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routine {
    /// Hours, each with the tag of the place that they set off for. With an empty tag they are free.
    pub schedule: Vec<(f32, String)>,
    /// Each with the seconds in which it grows from 0 to 1.
    pub needs: Vec<(String, f32)>,
}

/// The part of one person's day that an hour falls in.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// Into the schedule.
    pub entry: usize,
    /// The hours since it began, and the hour at which it ends.
    pub hours: f64,
    pub end: f64,
}

impl Routine {
    /// The tag of the places that a company shares, and that nobody enters for a need unless they live there.
    pub const HOME: &str = "home";

    pub fn is_empty(&self) -> bool {
        self.schedule.is_empty() && self.needs.is_empty()
    }

    /// Its words are plain, and its hours ascend.
    pub(crate) fn validated(&self, validator: &mut Validator) -> Self {
        for (name, count, most) in
            [("schedule", self.schedule.len(), limits::SCHEDULE), ("needs", self.needs.len(), limits::NEEDS)]
        {
            let problem =
                || format!("{name} has {count} entries, and only the first {most} are used. Remove some.");
            validator.problems.extend((count > most).then(problem));
        }
        let entry = |(hour, tag): &(f32, String)| {
            (validator.number("an hour of schedule", *hour, 0.0..=24.0, 0.0) % 24.0, plain(tag).collect())
        };
        let mut schedule: Vec<(f32, String)> =
            self.schedule.iter().take(limits::SCHEDULE).map(entry).collect();
        schedule.sort_by(|a, b| a.0.total_cmp(&b.0));
        schedule.dedup_by(|later, first| {
            let problem = || {
                format!(
                    "schedule has the hour {} twice, so \"{}\" is left out. Remove one.",
                    first.0, later.1
                )
            };
            validator.problems.extend((later.0 == first.0).then(problem));
            later.0 == first.0
        });
        let mut needs = Vec::<(String, f32)>::new();
        for (name, seconds) in self.needs.iter().take(limits::NEEDS) {
            let (word, seconds): (String, _) = (
                plain(name).collect(),
                validator.number(&format!("the need \"{name}\""), *seconds, 1.0..=1e9, 3600.0),
            );
            needs
                .extend((!word.is_empty() && needs.iter().all(|it| it.0 != word)).then_some((word, seconds)));
        }
        Self { schedule, needs }
    }

    /// The hour at which the person with this `number` sets off for an entry. Their entries keep their order.
    pub(crate) fn own_hour(&self, entry: usize, seed: u64, number: u64) -> f64 {
        let count = self.schedule.len();
        let [before, own, after] =
            [count - 1, 0, 1].map(|it| f64::from(self.schedule[(entry + it) % count].0));
        let gap =
            if count == 1 { DAY } else { (own - before).rem_euclid(DAY).min((after - own).rem_euclid(DAY)) };
        let mut random = random::keyed(seed, number, Purpose::Schedule, entry as u64);
        let offset: f32 = (0..2).map(|_| random::between(&mut random, -0.5, 0.5)).sum();
        (own + f64::from(offset) * SCATTER.min(0.49 * gap)).rem_euclid(DAY)
    }

    /// None with no schedule.
    pub(crate) fn slot(&self, hour: f64, seed: u64, number: u64) -> Option<Slot> {
        let count = self.schedule.len();
        let listed = self.schedule.partition_point(|it| f64::from(it.0) <= hour) + count.checked_sub(1)?;
        let [before, own, after, later] = [count - 1, 0, 1, 2]
            .map(|it| (listed + it) % count)
            .map(|it| (it, self.own_hour(it, seed, number)));
        let slot = |[(entry, from), (_, end)]: [(usize, f64); 2]| Slot {
            entry,
            hours: (hour - from).rem_euclid(DAY),
            end,
        };
        [[before, own], [own, after], [after, later]]
            .map(slot)
            .into_iter()
            .min_by(|a, b| a.hours.total_cmp(&b.hours))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_goes_through_the_entries_in_order_and_near_their_hours() {
        let schedule =
            [(17.0, "Home"), (24.0, ""), (8.0, "office"), (8.1, "shop")].map(|it| (it.0, it.1.into()));
        let routine =
            Routine { schedule: schedule.into(), ..Routine::default() }.validated(&mut Validator::default());
        for number in 0..50 {
            let mut slot = routine.slot(12.0, 1, number).unwrap();
            for entry in [3, 0, 1, 2] {
                let off = (slot.end - f64::from(routine.schedule[entry].0) + 12.0).rem_euclid(DAY) - 12.0;
                slot = routine.slot(slot.end, 1, number).unwrap();
                assert!((slot.entry, slot.hours) == (entry, 0.0) && off.abs() <= SCATTER, "{number}");
            }
        }
    }
}
