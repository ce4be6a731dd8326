//! What one client has been told of one person, what it has acknowledged, and so what it lacks.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::sighting::Sighting;
use crate::wire::{Body, Change, Conduct, Cue, Motion, Parts, Stamp, Values};

/// Metres by which a client may be off for someone at its feet, what that grows by for each metre, and the most.
const TOLERANCE: [f32; 3] = [0.05, 0.007, 0.3];
/// The same for their heading, as the distance between unit vectors.
const TURN: [f32; 3] = [0.25, 0.015, 0.8];
/// Metres by which the height of someone on the ground may be off. It only tells the floors apart.
const FLOOR: f32 = 0.45;
/// Seconds ahead at which an error is judged, as that is when news takes effect.
const AHEAD: f32 = 0.12;
/// A motion that is on its way is sent again once the last that was acknowledged is off by this many tolerances.
const AGAIN: f32 = 2.5;
/// Seconds after which a motion is sent again that has not been acknowledged, and one that has.
const OVERDUE: f64 = 1.0;
const STALE: f64 = 30.0;

/// How much each kind of news matters, beside a motion that is just out of tolerance.
const NEWCOMER: f32 = 2.0;
const CHANGE: f32 = 3.0;
const MOST_ERROR: f32 = 8.0;
const REPEAT: f32 = 0.05;

/// Updates are named by their numbers.
struct Part<T> {
    value: T,
    /// Any from this one on that has the part has this value.
    since: u32,
    /// The last that had it, or 0.
    sent_in: u32,
    is_acknowledged: bool,
}

impl<T> Part<T> {
    fn new(value: T, since: u32) -> Self {
        Self { value, since, sent_in: 0, is_acknowledged: false }
    }

    /// `weight` if it is new or was lost, little if it may be on its way, and else 0.
    fn urgency(&self, weight: f32, newest: u32) -> f32 {
        match self.is_acknowledged {
            true => 0.0,
            false if self.sent_in <= newest => weight,
            false => REPEAT,
        }
    }

    fn lacking(&self) -> Option<&T> {
        (!self.is_acknowledged).then_some(&self.value)
    }

    fn acknowledge(&mut self, number: u32) {
        self.is_acknowledged |= number >= self.since;
    }
}

pub(super) struct Known {
    body: Part<Body>,
    conduct: Part<Conduct>,
    cue: Part<Option<Arc<Cue>>>,
    values: Part<Option<Values>>,
    /// The last that was sent and the last that was acknowledged, each with its update.
    sent: Option<(Motion, u32)>,
    acknowledged: Option<(Motion, u32)>,
    /// The one that the client lacks.
    due: Option<Motion>,
    /// Once they are no longer to be shown: whether they are gone, and not only out of range.
    leaving: Option<Part<bool>>,
    /// The last round in which they were in range, and those for which their news has found no room.
    pub round: u32,
    pub waited: u8,
}

/// Where the line stands.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub time: Stamp,
    /// The next update, and the newest that has been acknowledged.
    pub next: u32,
    pub newest: u32,
}

/// What one update has said of someone. Whatever has no motion or leave is all that was lacking.
#[derive(Clone, Copy)]
pub(super) enum Said {
    Parts(Option<Motion>),
    Leave,
}

impl Known {
    pub fn new(seen: &Sighting, line: Line) -> Self {
        Self {
            body: Part::new(seen.body, line.next),
            conduct: Part::new(seen.conduct.clone(), line.next),
            cue: Part::new(seen.cue.clone().map(Arc::new), line.next),
            values: Part::new(seen.values.cloned(), line.next),
            sent: None,
            acknowledged: None,
            due: None,
            leaving: None,
            round: 0,
            waited: 0,
        }
    }

    /// Reads a little of each part, so that all of it is in the cache soon.
    #[inline]
    pub fn warm(&self) {
        std::hint::black_box((
            self.body.since,
            self.conduct.since,
            self.sent.is_some(),
            self.acknowledged.is_some(),
            self.round,
        ));
    }

    pub fn is_leaving(&self) -> bool {
        self.leaving.is_some()
    }

    /// Whether the client cannot know of them, and whether it does for certain.
    pub fn is_untold(&self) -> bool {
        self.sent.is_none()
    }

    pub fn is_certain(&self) -> bool {
        self.body.is_acknowledged
    }

    /// Takes up how they are now, so many `metres` from the client, and returns how much what it lacks matters.
    pub fn compare(&mut self, seen: &Sighting, metres: f32, line: Line) -> f32 {
        if self.leaving.is_some() || self.body.value != seen.body {
            *self = Self { sent: self.sent, ..Self::new(seen, line) };
        }
        if self.conduct.value != seen.conduct {
            self.conduct = Part::new(seen.conduct.clone(), line.next);
        }
        if self.cue.value.as_deref() != seen.cue.as_ref() {
            self.cue = Part::new(seen.cue.clone().map(Arc::new), line.next);
        }
        if self.values.value.as_ref() != seen.values {
            self.values = Part::new(seen.values.cloned(), line.next);
        }
        let of_motion = self.motion_urgency(seen, metres, line);
        self.due = (of_motion > 0.0 || !self.is_certain()).then(|| seen.motion(line.time));
        let newest = line.newest;
        // It changes too often to be repeated before it is known to be lost.
        let of_conduct =
            Some(self.conduct.urgency(CHANGE, newest)).filter(|&it| it > REPEAT).unwrap_or_default();
        match self.is_certain() {
            false if self.body.sent_in == 0 => NEWCOMER,
            false => self.body.urgency(NEWCOMER, newest),
            true => {
                of_motion
                    + of_conduct
                    + self.cue.urgency(CHANGE, newest)
                    + self.values.urgency(CHANGE, newest)
            }
        }
    }

    /// Returns how much it matters to say so.
    pub fn leave(&mut self, is_gone: impl FnOnce() -> bool, line: Line) -> f32 {
        self.leaving.get_or_insert_with(|| Part::new(is_gone(), line.next)).urgency(CHANGE, line.newest)
    }

    /// All that the client lacks.
    pub fn news(&self) -> Change {
        if let Some(leaving) = &self.leaving {
            return if leaving.value { Change::Gone } else { Change::OutOfRange };
        }
        let is_whole = !self.is_certain();
        Change::Told(Parts {
            body: self.body.lacking().copied(),
            motion: self.due,
            conduct: self.conduct.lacking().filter(|it| !is_whole || **it != Conduct::default()).cloned(),
            cue: self.cue.lacking().filter(|it| !is_whole || it.is_some()).cloned(),
            values: self.values.lacking().filter(|it| !is_whole || it.is_some()).cloned(),
        })
    }

    /// For a motion that lies this near the `floor` that an update starts from, which then needs no height.
    pub fn settle_on(&mut self, floor: i32) {
        let near = Motion::steps(glam::Vec3::Y * FLOOR / 2.0).y;
        if let Some(motion) =
            self.due.as_mut().filter(|it| (it.at.y - floor).abs() <= near && !self.conduct.value.is_aloft())
        {
            motion.at.y = floor;
        }
    }

    /// Notes that the update `number` has their news.
    pub fn send(&mut self, number: u32) -> Said {
        self.waited = 0;
        if let Some(leaving) = &mut self.leaving {
            leaving.sent_in = number;
            return Said::Leave;
        }
        (self.body.sent_in, self.conduct.sent_in, self.cue.sent_in, self.values.sent_in) =
            (number, number, number, number);
        self.sent = self.due.map(|it| (it, number)).or(self.sent);
        Said::Parts(self.due)
    }

    /// Returns whether the client has forgotten them.
    pub fn acknowledge(&mut self, number: u32, said: Said) -> bool {
        let Said::Parts(motion) = said else {
            return self.leaving.as_ref().is_some_and(|it| number >= it.since);
        };
        self.body.acknowledge(number);
        self.conduct.acknowledge(number);
        self.cue.acknowledge(number);
        self.values.acknowledge(number);
        if number >= self.body.since && self.acknowledged.is_none_or(|it| it.1 < number) {
            self.acknowledged = motion.map(|it| (it, number)).or(self.acknowledged);
        }
        false
    }

    fn motion_urgency(&self, seen: &Sighting, metres: f32, line: Line) -> f32 {
        let Some(((sent, sent_in), (acknowledged, acknowledged_in))) = self.sent.zip(self.acknowledged)
        else {
            return MOST_ERROR;
        };
        let (error, age) = (error(&sent, seen, metres, line.time), line.time.seconds() - sent.time.seconds());
        match sent_in == acknowledged_in {
            _ if error > 1.0 => error.min(MOST_ERROR),
            true => f32::from(age.abs() > STALE && sent.velocity != glam::IVec3::ZERO),
            false if sent_in <= line.newest || age.abs() > OVERDUE => 1.0,
            false => REPEAT * f32::from(self::error(&acknowledged, seen, metres, line.time) > AGAIN),
        }
    }
}

/// In tolerances.
#[inline]
fn error(told: &Motion, seen: &Sighting, metres: f32, time: Stamp) -> f32 {
    if told.carrier != seen.carrier {
        return MOST_ERROR;
    }
    let [tolerance, turn] =
        [TOLERANCE, TURN].map(|[least, growth, most]| (least + growth * metres).min(most));
    let off = seen.position - told.position_at(time.seconds()) + (seen.velocity - told.velocity()) * AHEAD;
    let of_height = off.y.abs() / if seen.conduct.is_aloft() { tolerance } else { FLOOR };
    (off.xz().length() / tolerance).max(of_height).max(told.heading().distance(seen.heading) / turn)
}
