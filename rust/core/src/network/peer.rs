//! The server's end of the line to one client.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};

use glam::{Vec3, Vec3Swizzles};

use super::Interest;
use super::known::{Known, Line, Said};
use super::sighting::Observer;
use crate::agents::Walker;
use crate::base::id_map::IdMap;
use crate::base::plan::Rect;
use crate::base::{Id, limits};
use crate::behavior::Record;
use crate::wire::{Entry, Header, Motion, Stamp, Writer};

/// Metres beyond the radius up to which those who are known stay so.
const RIM: f32 = 2.0;
/// Beyond so many metres, someone who is known and only walks is looked at in every other round, if those follow each other
/// within so many seconds.
const FAR: f32 = 22.0;
const SOON: f64 = 0.15;
/// Metres that are added to everyone's distance, by which their news is divided.
const NEAR: f32 = 5.0;
/// The most updates, and entries in them, that wait to be acknowledged. Older ones count as lost.
const MOST_UNANSWERED: (usize, usize) = (256, 16_384);
/// People who have left, of which a client has not taken note, before it starts over.
const MOST_LEAVING: usize = 2_048;
/// Entries in a row that may find no room, before an update counts as full.
const MISFITS: usize = 4;
const AT_ONCE: usize = 32;

pub(super) struct Peer {
    stream: u32,
    /// The last update, and the first and the newest that have been acknowledged, or 0.
    number: u32,
    acknowledged: [u32; 2],
    round: u32,
    /// That of the last round.
    time: Stamp,
    known: IdMap<Known>,
    /// As of the last round: those who have left and are still known, and those who are near and may not be known.
    leaving: usize,
    uncertain: usize,
    unanswered: VecDeque<(u32, Vec<(Id, Said)>)>,
}

impl Default for Peer {
    fn default() -> Self {
        let stream = (RandomState::new().hash_one(()) as u32 >> 1).max(1);
        Self {
            stream,
            number: 0,
            acknowledged: [0; 2],
            round: 0,
            time: Stamp::default(),
            known: IdMap::default(),
            leaving: 0,
            uncertain: 0,
            unanswered: VecDeque::new(),
        }
    }
}

impl Peer {
    /// People and entries that it keeps.
    pub fn load(&self) -> usize {
        self.known.len() + self.unanswered.iter().map(|it| it.1.len()).sum::<usize>()
    }

    /// A number that names no update that waits for it changes nothing.
    pub fn acknowledge(&mut self, ticket: i64) {
        let (stream, number) = Header::of_ticket(ticket);
        if stream != self.stream {
            return;
        }
        if number == 0 && self.number > 0 {
            *self = Self::default();
        }
        let Some((_, entries)) =
            self.unanswered.iter().position(|it| it.0 == number).and_then(|at| self.unanswered.remove(at))
        else {
            return;
        };
        let [first, newest] = self.acknowledged;
        self.acknowledged = [if first == 0 { number } else { first.min(number) }, newest.max(number)];
        for (id, said) in entries {
            if self.known.get_mut(&id).is_some_and(|it| it.acknowledge(number, said)) {
                self.known.remove(&id);
            }
        }
    }

    /// At least one, so that the client knows that what it has still holds.
    pub fn updates(&mut self, observer: &Observer, interest: &Interest) -> Vec<Vec<u8>> {
        if self.number > u32::MAX / 2 || self.leaving > MOST_LEAVING {
            *self = Self::default();
        }
        let (snapshot, time) = (observer.snapshot, Stamp::of(observer.snapshot.time()));
        let (mut news, floor) = self.gather(
            observer,
            interest,
            Line { time, next: self.number + 1, newest: self.acknowledged[1] },
        );
        news.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let mut header = Header {
            stream: self.stream,
            first_acknowledged: self.acknowledged[0],
            time,
            centre: Motion::steps(interest.position.with_y(floor) - observer.shift()),
            day: snapshot.hour().map(|hour| (hour as f32, snapshot.day_length())),
            ..Header::default()
        };
        let (mut updates, mut left, mut news) =
            (Vec::new(), interest.bytes, news.into_iter().map(|it| it.1).collect());
        while updates.is_empty() || !VecDeque::is_empty(&news) && left >= *limits::UPDATE_BYTES.start() {
            header.number = self.number + 1;
            let room = left.min(interest.bytes_each);
            let (update, is_empty) =
                self.fill(Writer::new(header, room), &mut news, observer, updates.is_empty());
            left = if is_empty { 0 } else { left.saturating_sub(update.len()) };
            updates.push(update);
        }
        for id in news {
            self.known.entry(id).and_modify(|it| it.waited = it.waited.saturating_add(1));
        }
        updates
    }

    /// Those of whom the client lacks something, each with their priority; and the global height of the nearest's feet.
    fn gather(&mut self, observer: &Observer, interest: &Interest, line: Line) -> (Vec<(f32, Id)>, f32) {
        let (mut news, mut nearest) = (Vec::new(), (f32::MAX, interest.position.y));
        let priority = |urgency: f32, known: &Known, metres: f32| {
            urgency * (1.0 + f32::from(known.waited)) / (NEAR + metres)
        };
        self.round = self.round.wrapping_add(1);
        (self.leaving, self.uncertain) = (0, 0);
        let near = self.due(observer, interest, line.time);
        for (index, &(slot, walker, feet, metres)) in near.iter().enumerate() {
            // Reading for several people in a row lets their waits for memory overlap.
            if index % AT_ONCE == 0 {
                let records = near[index..]
                    .iter()
                    .take(AT_ONCE)
                    .map(|it| &observer.snapshot.crowd.roster[it.1.row as usize]);
                records.clone().for_each(Record::warm);
                records.filter_map(|it| self.known.get(&it.who.id)).for_each(Known::warm);
            }
            let (seen, has_room) =
                (observer.sight(slot, walker, feet), self.known.len() < limits::REPLICATED);
            let known = match self.known.get_mut(&seen.id) {
                Some(known) if metres <= interest.radius || !known.is_leaving() => known,
                None if metres <= interest.radius && has_room => {
                    self.known.entry(seen.id).or_insert(Known::new(&seen, line))
                }
                _ => continue,
            };
            let urgency = known.compare(&seen, metres, line);
            known.round = self.round;
            news.extend((urgency > 0.0).then(|| (priority(urgency, known, metres), seen.id)));
            nearest = if metres < nearest.0 { (metres, feet.y) } else { nearest };
            self.uncertain += usize::from(!known.is_certain());
        }
        self.known.retain(|&id, known| {
            if known.round != self.round && !known.is_untold() {
                let urgency = known.leave(|| observer.snapshot.crowd.roster.find(id).is_none(), line);
                news.push((priority(urgency, known, 0.0), id));
                self.leaving += 1;
            }
            known.round == self.round || !known.is_untold()
        });
        (news, nearest.1)
    }

    /// Those in range who are looked at in this round, each with their slot, their global feet and their metres.
    fn due<'a>(
        &mut self,
        observer: &Observer<'a>,
        interest: &Interest,
        time: Stamp,
    ) -> Vec<(usize, &'a Walker, Vec3, f32)> {
        let centre = interest.position.xz();
        let (area, mut near) =
            (Rect::around([centre]).grown(interest.radius + RIM), Vec::with_capacity(self.known.len()));
        let (crowd, mut resting) = (observer.snapshot.crowd, Vec::new());
        let since = time.seconds() - std::mem::replace(&mut self.time, time).seconds();
        observer.snapshot.nearby().visit_all_near(area, |slot, feet, walker| {
            let metres = feet.xz().distance(centre);
            let may_rest = metres > FAR
                && since > 0.0
                && since < SOON
                && walker.row.wrapping_add(self.round).is_multiple_of(2)
                && walker.is_up();
            if metres <= interest.radius + RIM {
                if may_rest { &mut resting } else { &mut near }.push((slot, walker, feet, metres));
            }
        });
        near.extend(resting.into_iter().filter(|it| {
            let id = crowd.roster.draw_records()[it.1.row as usize].id;
            let is_plain = crowd.cues.get(id).is_none() && !observer.shared.values.contains_key(&id);
            let known = self.known.get_mut(&id).filter(|it| it.is_certain() && !it.is_leaving() && is_plain);
            known.map(|it| it.round = self.round).is_none()
        }));
        near
    }

    /// Takes from `news` as much as fits, and says whether that was nothing. The first update of a round has room for one
    /// person, however much there is to tell of them.
    fn fill(
        &mut self,
        mut writer: Writer,
        news: &mut VecDeque<Id>,
        observer: &Observer,
        is_first: bool,
    ) -> (Vec<u8>, bool) {
        let (mut said, mut misfits, mut introduced) = (Vec::new(), Vec::new(), 0);
        self.number = writer.header.number;
        while misfits.len() < MISFITS
            && let Some(id) = news.pop_front()
        {
            let Some(known) = self.known.get_mut(&id) else { continue };
            known.settle_on(writer.header.centre.y);
            match writer.add(
                &Entry { id, change: known.news() },
                &observer.shared.names,
                is_first && said.is_empty(),
            ) {
                true => {
                    introduced += usize::from(!known.is_certain() && !known.is_leaving());
                    said.push((id, known.send(self.number)))
                }
                false => misfits.push(id),
            }
        }
        misfits.into_iter().rev().for_each(|id| news.push_front(id));
        writer.header.is_complete = introduced == self.uncertain;
        self.unanswered.push_back((self.number, said));
        let mut entries: usize = self.unanswered.iter().map(|it| it.1.len()).sum();
        // However large they are, a round trip's worth is kept.
        while self.unanswered.len() > MOST_UNANSWERED.0
            || entries > MOST_UNANSWERED.1 && self.unanswered.len() > 16
        {
            entries -= self.unanswered.pop_front().map_or(0, |it| it.1.len());
        }
        let is_empty = writer.is_empty();
        (writer.finish(), is_empty)
    }
}
