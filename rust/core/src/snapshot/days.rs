//! Someone's schedule and needs, and why they do what they do.

use crate::agents::plain;
use crate::base::{Id, Refusal};
use crate::crowd::{Crowd, admit, plans};
use crate::scenery::{Scenery, notices};

#[derive(Clone, Copy)]
pub struct Days<'a> {
    pub(super) crowd: &'a Crowd,
    pub(super) scenery: &'a Scenery,
}

/// One entry of someone's schedule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appointment<'a> {
    /// When they themselves set off.
    pub hour: f64,
    pub tag: &'a str,
    /// The key of their own place.
    pub place: Option<u64>,
    pub is_now: bool,
}

/// Why someone is at a place, or on their way to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason<'a> {
    Order,
    Schedule(&'a str),
    Need(&'a str),
    Sequence,
    Company,
    Interest,
}

impl<'a> Days<'a> {
    /// In the order of the hours.
    pub fn schedule(self, id: Id) -> Vec<Appointment<'a>> {
        let Self { crowd, scenery } = self;
        let who = crowd
            .roster
            .find(id)
            .map(|row| crowd.roster[row].who)
            .or_else(|| crowd.away.get(id).map(admit::identity));
        let Some((who, routine)) = who.map(|it| (it, &scenery.roles().row(it.role).routine)) else {
            return Vec::new();
        };
        let slot = scenery.day().running_hour().and_then(|hour| routine.slot(hour, crowd.seed, who.number));
        let appointment = |(entry, (_, tag)): (usize, &'a (f32, String))| Appointment {
            hour: routine.own_hour(entry, crowd.seed, who.number),
            tag,
            place: plans::own_site(id, tag, crowd, scenery).map(|it| scenery.sites()[it].place.key),
            is_now: slot.is_some_and(|it| it.entry == entry),
        };
        routine.schedule.iter().enumerate().map(appointment).collect()
    }

    /// How many need a place of their own with this tag.
    pub fn wanting(self, tag: &str) -> usize {
        self.crowd.lives.wanting(tag)
    }

    /// The tags of the schedules whose places hold all who want one, each with how many they hold.
    pub fn room(self) -> Vec<(String, usize)> {
        let entries = self.scenery.roles().present().iter().flat_map(|it| &it.routine.schedule);
        let tags: std::collections::BTreeSet<_> = entries.map(|it| &it.1).collect();
        let room = |tag: &String| Some((tag.clone(), notices::room_of(self.scenery, tag)?));
        tags.into_iter().filter_map(room).filter(|(tag, room)| self.wanting(tag) <= *room).collect()
    }

    /// Each from 0 to 1.
    pub fn needs(self, id: Id) -> impl Iterator<Item = (&'a str, f32)> {
        let needs = self.crowd.lives.get(id).into_iter().flat_map(|it| &it.needs);
        needs.map(move |it| (self.crowd.lives.word(it.word), it.value_at(self.crowd.time.now)))
    }

    /// That of each of `ids`. It is 0 where their role lacks it, and no number for a stale id.
    pub fn need(self, ids: &[Id], name: &str) -> Result<Vec<f32>, Refusal> {
        let word = self.word_for(name)?;
        let value = |&id: &Id| match self.crowd.lives.need(id, &word) {
            Some(need) => need.value_at(self.crowd.time.now),
            None if self.crowd.has(id) => 0.0,
            None => f32::NAN,
        };
        Ok(ids.iter().map(value).collect())
    }

    pub(crate) fn word_for(self, need: &str) -> Result<String, Refusal> {
        let word: String = plain(need).collect();
        let is_known =
            self.scenery.roles().rows().iter().flat_map(|it| &it.routine.needs).any(|it| it.0 == word);
        if is_known { Ok(word) } else { Err(Refusal::UnknownNeed(need.into())) }
    }

    /// None for someone who makes for no place.
    pub fn reason(self, id: Id) -> Option<Reason<'a>> {
        let (site, is_ordered, is_led, is_along) = match self.crowd.roster.find(id) {
            Some(row) => {
                let visit = self.crowd.roster[row].mind.task.visit()?;
                (
                    visit.goal().unwrap_or(visit.site),
                    visit.is_ordered && !visit.is_led,
                    visit.is_led,
                    visit.is_escort,
                )
            }
            None => {
                let stay = self.crowd.away.get(id)?.stay?;
                (self.crowd.addresses.site(stay.address)?, stay.is_ordered, false, !stay.is_visitor)
            }
        };
        let site = &self.scenery.sites()[site];
        let due = self.schedule(id).into_iter().find(|it| it.is_now && it.place == Some(site.place.key));
        let needs = self.needs(id).filter(|it| site.place.relief(it.0) > 0.0);
        let is_drawn = || self.crowd.roster.find(id).is_none() && site.interests.iter().all(|&it| it <= 0.0);
        Some(match (due, needs.max_by(|a, b| a.1.total_cmp(&b.1))) {
            _ if is_ordered => Reason::Order,
            _ if is_along => Reason::Company,
            (Some(due), _) => Reason::Schedule(due.tag),
            (None, Some((need, _))) if is_led || is_drawn() => Reason::Need(need),
            _ if is_led => Reason::Sequence,
            _ => Reason::Interest,
        })
    }
}
