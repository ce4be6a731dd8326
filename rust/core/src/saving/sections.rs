//! The small parts of a crowd as records, and back.

use crate::agents::{AlarmResponse, Routine};
use crate::agents::{Cue, CuedClip, Fall, FallEnd, Mood, Prop, Role, Steering};
use crate::base::validate::Validator;
use crate::base::{Event, Id, LinkEvent};
use crate::behavior::Alarm;
use crate::crowd::{Crowd, Cues, Falls};
use crate::orders::{OrderEntry, OrderKind, Orders, Outcome};
use crate::save::city::Habits;
use crate::save::city::LinkSignal;
use crate::save::records;
use crate::save::records::Signal;
use crate::scenery::Scenery;
use crate::zones::{DayClock, Tracked, Transit};

const OUTCOMES: [Outcome; 4] = [Outcome::Arrived, Outcome::Unreachable, Outcome::Stuck, Outcome::Interrupted];

pub(super) fn crowd(crowd: &Crowd, day: DayClock) -> records::Crowd {
    let record = |it: &Alarm| records::Alarm {
        id: it.id,
        position: it.position,
        radius: it.radius,
        spread: Some(it.spread),
    };
    records::Crowd {
        seed: crowd.seed,
        now: crowd.time.now,
        hour: day.hour(),
        day_length: day.day_length(),
        next_id: crowd.roster.next_id(),
        added: crowd.roster.added(),
        last_group: crowd.groups.last_id(),
        last_alarm: crowd.alarms.last_id(),
        alarms: crowd.alarms.standing().iter().map(record).collect(),
        cleared_alarms: crowd
            .alarms
            .cleared()
            .iter()
            .filter_map(|it| Some((record(it), it.cleared_at?)))
            .collect(),
    }
}

pub(super) fn alarms(saved: &records::Crowd) -> impl Iterator<Item = Alarm> {
    let all = saved
        .alarms
        .iter()
        .map(|it| (it, None))
        .chain(saved.cleared_alarms.iter().map(|it| (&it.0, Some(it.1))));
    all.map(|(it, cleared_at)| Alarm {
        id: it.id,
        position: it.position,
        radius: it.radius,
        spread: it.spread.unwrap_or(f32::INFINITY),
        cleared_at,
    })
}

pub(super) fn fall_records(falls: &Falls) -> Vec<records::Fall> {
    let record = |(id, Fall { at, thrown_at, rise, end })| {
        let end = match end {
            FallEnd::UpAt(time) => records::FallEnd::Up(time),
            FallEnd::DiedAt(time) => records::FallEnd::Died(time),
            FallEnd::GoneAt(time) => records::FallEnd::Gone(time),
        };
        records::Fall { id, at, thrown_at, rise, end }
    };
    let mut all: Vec<_> = falls.all().map(record).collect();
    all.sort_unstable_by_key(|it| it.id);
    all
}

pub(super) fn falls(saved: &[records::Fall]) -> Falls {
    let mut falls = Falls::default();
    for &records::Fall { id, at, thrown_at, rise, end } in saved {
        let end = match end {
            records::FallEnd::Up(time) => FallEnd::UpAt(time),
            records::FallEnd::Died(time) => FallEnd::DiedAt(time),
            records::FallEnd::Gone(time) => FallEnd::GoneAt(time),
        };
        falls.set(id, Some(Fall { at, thrown_at, rise, end }));
    }
    falls
}

pub(super) fn order_records(orders: &Orders) -> Vec<records::Order> {
    let record = |(id, entry): (Id, OrderEntry)| records::Order {
        id,
        open: entry.open.map(|kind| kind == OrderKind::Journey),
        outcome: OUTCOMES.iter().position(|&it| Some(it) == entry.outcome).map(|number| number as u8),
    };
    let mut all: Vec<_> = orders.entries().map(record).collect();
    all.sort_unstable_by_key(|it| it.id);
    all
}

pub(super) fn orders(saved: &[records::Order]) -> Orders {
    let entry = |it: &records::Order| OrderEntry {
        open: it.open.map(|has_end| if has_end { OrderKind::Journey } else { OrderKind::Standing }),
        outcome: it.outcome.and_then(|number| OUTCOMES.get(usize::from(number)).copied()),
        ..OrderEntry::default()
    };
    Orders::restored(saved.iter().map(|it| (it.id, entry(it))))
}

pub(super) fn cue_records(cues: &Cues) -> Vec<records::Cue> {
    let clip = |it: &CuedClip| (it.name.to_string(), it.from, it.until);
    let record = |(id, cue): (Id, &Cue)| records::Cue {
        id,
        clip: cue.clip.as_ref().map(clip),
        acting: records::Acting {
            once: cue.once.as_ref().map(clip),
            jostled_at: cue.jostled_at,
            look_seed: cue.look_seed,
        },
        mood: cue.mood.map(|mood| mood as u8),
        looks: records::Looks {
            tint: cue.tint,
            gait: cue.gait.as_deref().map(String::from),
            watched: cue.watched,
            props: cue.props.iter().map(|it| (it.bone.to_string(), it.mesh)).collect(),
        },
    };
    let mut all: Vec<_> = cues.all().map(record).collect();
    all.sort_unstable_by_key(|it| it.id);
    all
}

pub(super) fn cues(saved: &[records::Cue], clips: &[String]) -> Cues {
    let mut cues = Cues::default();
    cues.set_clip_names(clips.iter().map(|it| it.as_str().into()).collect());
    for it in saved {
        let [clip, once] = [&it.clip, &it.acting.once].map(|it| {
            it.as_ref().map(|(name, from, until)| CuedClip {
                name: name.as_str().into(),
                from: *from,
                until: *until,
            })
        });
        let records::Acting { jostled_at, look_seed, .. } = it.acting;
        let records::Looks { tint, ref gait, watched, ref props } = it.looks;
        let props =
            props.iter().map(|(bone, mesh)| Prop { bone: bone.as_str().into(), mesh: *mesh }).collect();
        let mood = it.mood.and_then(|number| Mood::ALL.get(usize::from(number)).copied());
        let gait = gait.as_deref().map(Into::into);
        cues.edit(it.id, |cue| {
            *cue = Cue { clip, mood, tint, gait, watched, props, once, jostled_at, look_seed }
        });
    }
    cues
}

/// None if it is about a zone that has gone.
pub(super) fn signal(event: Event, scenery: &Scenery) -> Option<Signal> {
    let sites = scenery.sites();
    Some(match event {
        Event::Spawned(id) => Signal::Spawned(id),
        Event::Removed(id) => Signal::Removed(id),
        Event::Arrived(id) => Signal::Arrived(id),
        Event::OrderFailed(id) => Signal::OrderFailed(id),
        Event::Entered(id, key) => Signal::Entered(id, sites.find(key)?),
        Event::Left(id, key) => Signal::Left(id, sites.find(key)?),
        Event::Undecided(id) => Signal::Undecided(id),
        Event::Formed(group) => Signal::Formed(group),
        Event::GroundChanged => Signal::GroundChanged,
        Event::ClipFinished(id, clip) => Signal::ClipFinished(id, clip),
        Event::InReach(id, target) => Signal::InReach(id, target),
        Event::Hit { id, by, speed, impulse } => Signal::Hit(id, by, speed, impulse),
        Event::Bumped(id, by) => Signal::Bumped(id, by),
        Event::Link(key, event) => {
            let signal = match event {
                LinkEvent::Occupied => LinkSignal::Occupied,
                LinkEvent::Vacated => LinkSignal::Vacated,
                LinkEvent::Entered(id) => LinkSignal::Entered(id),
                LinkEvent::Left(id) => LinkSignal::Left(id),
                LinkEvent::LiftDeparted(end, seconds) => LinkSignal::LiftDeparted(end, seconds),
                LinkEvent::LiftArrived(end) => LinkSignal::LiftArrived(end),
            };
            Signal::Link(scenery.conveyors().all().iter().position(|it| it.key == key)? as u32, signal)
        }
        Event::CarrierLost(..) => return None,
    })
}

/// `keys` has the place of each zone, and `links` the key of each conveyor. None if it is about one that has gone.
pub(super) fn event(signal: Signal, keys: &[Option<u64>], links: &[Option<u64>]) -> Option<Event> {
    Some(match signal {
        Signal::Spawned(id) => Event::Spawned(id),
        Signal::Removed(id) => Event::Removed(id),
        Signal::Arrived(id) => Event::Arrived(id),
        Signal::OrderFailed(id) => Event::OrderFailed(id),
        Signal::Entered(id, zone) => Event::Entered(id, keys[zone as usize]?),
        Signal::Left(id, zone) => Event::Left(id, keys[zone as usize]?),
        Signal::Undecided(id) => Event::Undecided(id),
        Signal::Formed(group) => Event::Formed(group),
        Signal::GroundChanged => Event::GroundChanged,
        Signal::ClipFinished(id, clip) => Event::ClipFinished(id, clip),
        Signal::InReach(id, target) => Event::InReach(id, target),
        Signal::Hit(id, by, speed, impulse) => Event::Hit { id, by, speed, impulse },
        Signal::Bumped(id, by) => Event::Bumped(id, by),
        Signal::Link(number, signal) => {
            let event = match signal {
                LinkSignal::Occupied => LinkEvent::Occupied,
                LinkSignal::Vacated => LinkEvent::Vacated,
                LinkSignal::Entered(id) => LinkEvent::Entered(id),
                LinkSignal::Left(id) => LinkEvent::Left(id),
                LinkSignal::LiftDeparted(end, seconds) => LinkEvent::LiftDeparted(end, seconds),
                LinkSignal::LiftArrived(end) => LinkEvent::LiftArrived(end),
            };
            Event::Link((*links.get(number as usize)?)?, event)
        }
    })
}

/// For the people of one that the level no longer has.
pub(super) fn gone_role(saved: &records::Role, habits: Option<&Habits>) -> Role {
    let Habits { alarm_response, schedule, needs } = habits.cloned().unwrap_or_default();
    let usual = Role::default();
    let [age, height, weight] = saved.bodies.unwrap_or([usual.age, usual.height, usual.weight]);
    Role {
        key: Role::NO_KEY,
        name: saved.name.clone(),
        tags: saved.tags.clone(),
        color: saved.color,
        layers: saved.layers,
        steering: Steering::ALL.get(usize::from(saved.steering)).copied().unwrap_or_default(),
        pushy_share: saved.pushy_share,
        age,
        height,
        weight,
        alarm_response: AlarmResponse::ALL.get(usize::from(alarm_response)).copied().unwrap_or_default(),
        routine: Routine { schedule, needs }.validated(&mut Validator::default()),
        ..usual
    }
}

pub(super) fn habits(role: &Role) -> Habits {
    let Routine { schedule, needs } = role.routine.clone();
    Habits { alarm_response: role.alarm_response as u8, schedule, needs }
}

/// None of them has found its node yet.
pub(super) fn transit(save: &crate::save::Save) -> Transit {
    fn tracked<T: Clone>(saved: &[(records::Zone, T)]) -> Vec<Tracked<T>> {
        saved.iter().cloned().map(|(node, state)| Tracked { key: None, node, state }).collect()
    }
    let mut transit = Transit::default();
    (transit.passages, transit.voyages) = (tracked(&save.conveyors), tracked(&save.carriers));
    transit
}
