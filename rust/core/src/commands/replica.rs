//! Makes a crowd a replica, and has it take up what its server tells it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{carriers, showing};
use crate::agents::{CuedClip, Mood, Prop};
use crate::base::{Event, Id, limits};
use crate::crowd::mirror::{Mirror, Mirrored, Track};
use crate::crowd::{Alarms, Crowd, Roster, falling, presence};
use crate::scenery::Scenery;
use crate::snapshot::Snapshot;
use crate::stepper::{Sorting, Stepper};
use crate::wire::{self, Change, Entry, Parts, Stamp, Update, name_key};
use crate::zones::{DayClock, HOURS_A_DAY};

/// Seconds after a server has started over, within which it tells again of those who are still there.
const DOUBT: f64 = 5.0;
/// Names that are kept though nobody has them.
const SPARE_NAMES: usize = 256;

/// Either way everyone is removed. A replica that is made one again forgets its server.
pub(super) fn set(is_replica: bool, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    if !is_replica && crowd.mirror.is_none() {
        return;
    }
    let last_id = crowd.mirror.take().map_or(0, |it| it.last_id);
    presence::despawn(crowd, scenery, &Snapshot::new(crowd, scenery, stepper).people().ids());
    crowd.roster = Roster::new(crowd.roster.next_id().max(last_id + 1), crowd.roster.added());
    (crowd.keepers, crowd.entrants, crowd.departures) = Default::default();
    crowd.alarms = Alarms::new(Vec::new(), crowd.alarms.last_id());
    stepper.restart(Sorting::default(), 0);
    crowd.mirror = is_replica.then(Box::default);
    carriers::follow(true, crowd, scenery);
}

pub(super) fn take(update: Update, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    let Some(mut mirror) = crowd.mirror.take_if(|_| scenery.is_started()) else { return };
    let (header, former_time) = (update.header, mirror.clock.now());
    mirror.clock.hear(header.time.seconds());
    if mirror.stream.0 != header.stream {
        mirror.stream = (header.stream, crowd.time.now);
    }
    if mirror.clock.now() != former_time {
        for Mirrored { track, .. } in mirror.people.values_mut() {
            track.correct(track.motion, track.position(former_time), mirror.clock.now());
        }
    }
    follow_day(header.day, scenery);
    mirror.names.extend(update.names.into_iter().map(|it| (name_key(&it), it)));
    for Entry { id, change } in update.entries {
        match change {
            Change::Told(parts) => tell(id, parts, &mut mirror, crowd, scenery, stepper),
            Change::OutOfRange => see_off(id, &mut mirror, crowd, scenery, stepper),
            Change::Gone => showing::remove(id, &mut mirror, crowd, scenery),
        }
    }
    if header.is_complete || crowd.time.now > mirror.stream.1 + DOUBT {
        let stale = mirror.people.iter().filter(|it| it.1.stream != header.stream && !it.1.is_leaving);
        let mut stale: Vec<_> = stale.map(|it| *it.0).collect();
        stale.sort_unstable();
        stale.into_iter().for_each(|id| see_off(id, &mut mirror, crowd, scenery, stepper));
    }
    if mirror.names.len() > SPARE_NAMES {
        let used: FxHashSet<_> =
            mirror.people.values().flat_map(|it| &it.cue).flat_map(|it| it.names()).collect();
        mirror.names.retain(|key, _| used.contains(key));
    }
    crowd.mirror = Some(mirror);
}

/// The own clock runs on between updates, and is only set when it is well off.
fn follow_day(day: Option<(f32, f32)>, scenery: &mut Scenery) {
    /// Seconds.
    const LEEWAY: f64 = 0.5;
    let (own, (hour, length)) = (scenery.day(), day.map_or((None, 0.0), |it| (Some(f64::from(it.0)), it.1)));
    let hours = if length > 0.0 { LEEWAY * f64::from(HOURS_A_DAY) / f64::from(length) } else { 0.0 };
    let is_near = own.hour().zip(hour).is_some_and(|(own, told)| (own - told).abs() <= hours);
    if !is_near || own.day_length() != length {
        scenery.set_day(DayClock::new(hour, length));
    }
}

/// Someone whom a camera sees fades out first.
fn see_off(id: Id, mirror: &mut Mirror, crowd: &mut Crowd, scenery: &Scenery, stepper: &Stepper) {
    let feet = crowd.roster.find(id).map(|row| crowd.roster.walker(row).position);
    match mirror
        .people
        .get_mut(&id)
        .filter(|_| feet.is_some_and(|at| stepper.cameras().iter().any(|it| it.shows(at, 0.0))))
    {
        Some(person) => person.is_leaving = true,
        None => showing::remove(id, mirror, crowd, scenery),
    }
}

fn tell(
    id: Id,
    mut parts: Parts,
    mirror: &mut Mirror,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) {
    let (time, stream) = (mirror.clock.now(), mirror.stream.0);
    if let Some((body, motion)) = parts.body.zip(parts.motion) {
        // After a load on the server an id may be another person's.
        if mirror.people.get(&id).is_some_and(|it| !it.body.is_same_person(body)) {
            showing::remove(id, mirror, crowd, scenery);
        }
        if !mirror.people.contains_key(&id) && mirror.people.len() < limits::REPLICATED {
            let (track, conduct) = (Track::new(motion), wire::Conduct::default());
            let person = Mirrored {
                body,
                track,
                conduct,
                cue: None,
                values: None,
                stream,
                presence: 0.0,
                is_leaving: false,
            };
            mirror.people.insert(id, person);
            mirror.last_id = mirror.last_id.max(id);
            crowd.events.push(Event::Spawned(id));
        }
        mirror.people.entry(id).and_modify(|it| (it.body, it.stream, it.is_leaving) = (body, stream, false));
        parts.conduct.get_or_insert_default();
        parts.cue.get_or_insert_default();
        parts.values.get_or_insert_default();
    }
    let Some(person) = mirror.people.get_mut(&id) else { return };
    if let Some(conduct) = parts.conduct {
        person.conduct = conduct;
    }
    if let Some(values) = parts.values {
        person.values = values;
    }
    let has_jumped = parts.motion.is_some_and(|motion| {
        let [from, to] = [person.track.motion, motion].map(|it| showing::frame_of(it.carrier, scenery));
        let shown = person.track.position(time);
        let shown = from
            .zip(to)
            .filter(|(from, to)| from != to)
            .map_or(shown, |(from, to)| (to.inverse() * from).transform_point3(shown));
        !person.track.correct(motion, shown, time)
    });
    if has_jumped {
        person.presence = 0.0;
    }
    if let Some(cue) = parts.cue.filter(|it| *it != person.cue) {
        let former = std::mem::replace(&mut person.cue, cue.clone());
        follow_cue(id, [former, cue].map(Option::unwrap_or_default), crowd.time.now - time, crowd);
    }
    if parts.body.is_some() || has_jumped {
        showing::put(id, person, (time, has_jumped), crowd, scenery, stepper);
    }
}

/// Only what has changed is taken up, so what the client's own script has them show stays until then. `ahead` is the own time
/// less the server's.
fn follow_cue(id: Id, [former, new]: [Arc<wire::Cue>; 2], ahead: f64, crowd: &mut Crowd) {
    fn follow<T: PartialEq, Own>(own: &mut Own, former: &T, new: &T, convert: impl FnOnce(&T) -> Own) {
        if former != new {
            *own = convert(new);
        }
    }
    let (now, own_time) = (crowd.time.now, |time: Stamp| time.seconds() + ahead);
    let clip = |clip: &Option<wire::Clip>| {
        clip.as_ref().map(|it| CuedClip {
            name: it.name.clone(),
            from: it.from.map_or(now, own_time),
            until: own_time(it.until),
        })
    };
    crowd.cues.edit(id, |cue| {
        follow(&mut cue.clip, &former.clip, &new.clip, clip);
        // It ends by itself, and tells of that.
        if new.once.is_some() {
            follow(&mut cue.once, &former.once, &new.once, clip);
        }
        follow(&mut cue.mood, &former.mood, &new.mood, |it| Mood::ALL.get(usize::from((*it)?)).copied());
        follow(&mut cue.tint, &former.tint, &new.tint, Clone::clone);
        follow(&mut cue.gait, &former.gait, &new.gait, Clone::clone);
        follow(&mut cue.watched, &former.watched, &new.watched, |it| it.map(u64::from));
        follow(&mut cue.props, &former.props, &new.props, |all| {
            all.iter().map(|(bone, mesh)| Prop { bone: bone.clone(), mesh: u64::from(*mesh) }).collect()
        });
        cue.jostled_at = new.jostled_at.map(own_time);
        cue.look_seed = new.look_seed;
    });
    if former.fall != new.fall {
        falling::set(crowd, id, new.fall.map(|it| it.at_times(own_time)));
    }
}
