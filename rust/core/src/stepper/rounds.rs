//! Looks at a few people in each tick, so that everyone comes round: at those whom a script may decide for, and at
//! those who are on a journey.

use std::hint::black_box;

use glam::Vec3Swizzles;

use crate::agents::Walker;
use crate::base::Event;
use crate::behavior::{Accompany, Record, Task, UNTIL_PLANNED, VisitStage};
use crate::crowd::{Crowd, tasks};
use crate::motion::Grid;
use crate::orders::{Hindrance, Outcome, Sample};
use crate::scenery::Scenery;

/// Seconds in which everyone comes round.
const ROUND: f64 = 2.0;
const _: () = assert!(ROUND < UNTIL_PLANNED as f64);
/// People a square metre ahead that are a queue, and the metres to its head where that is not known.
const QUEUE: f32 = 1.5;
const UNKNOWN_WAY: f32 = 3.0;
/// Others hem someone in who are on their way within so many metres.
const PASSING: f32 = 1.0;

/// The rows that fall to the `seconds` before `now`.
pub(crate) fn rows(count: usize, now: f64, seconds: f32) -> impl Iterator<Item = usize> + Clone {
    let [from, to] = [now - f64::from(seconds), now].map(|time| (time / ROUND * count as f64) as usize);
    (from..to.min(from + count)).map(move |row| row % count)
}

/// As many, from all over the roster. That evens out work that is greater for newcomers, who have the last rows.
pub(crate) fn spread_rows(count: usize, now: f64, seconds: f32) -> impl Iterator<Item = usize> {
    const STRIDE: usize = 480;
    rows(STRIDE, now, seconds).flat_map(move |first| (first..count).step_by(STRIDE))
}

/// Tells a script who is free to choose what to do next.
pub(super) fn offer_choices(crowd: &mut Crowd, scenery: &Scenery, seconds: f32) {
    if !crowd.offers_all && !scenery.roles().rows().iter().any(|role| role.is_scripted) {
        return;
    }
    for row in rows(crowd.roster.count(), crowd.time.now, seconds) {
        if tasks::is_scripted(crowd, scenery, row)
            && crowd.roster[row].mind.task.behaviour().is_free()
            && crowd.roster.walker(row).is_up()
        {
            crowd.events.push(Event::Undecided(crowd.roster[row].who.id));
        }
    }
}

/// Ends the journeys that get nowhere.
pub(super) fn watch_journeys(crowd: &mut Crowd, scenery: &Scenery, grid: &Grid, seconds: f32) {
    if crowd.orders.is_empty() {
        return;
    }
    let rows = rows(crowd.roster.count(), crowd.time.now, seconds);
    // Reading for all of them in a row lets their waits for memory overlap.
    let ordered = rows.clone().filter(|&row| crowd.roster[row].mind.task.is_order());
    for walker in ordered.map(|row| crowd.roster.walker(row)) {
        black_box((walker.position.x, walker.intent.speed, walker.density));
    }
    for row in rows {
        let (Record { who, mind }, walker) = (&crowd.roster[row], crowd.roster.walker(row));
        let Some(hindrance) = hindrance(crowd, scenery, grid, row) else { continue };
        let sample = Sample {
            position: walker.position,
            speed: who.body.preferred_speed * mind.pace,
            hindrance,
            seconds: ROUND as f32,
        };
        if crowd.orders.is_stuck(who.id, sample, crowd.time.now) {
            let task = match mind.task {
                Task::Accompany(own) => Task::Accompany(Accompany { is_sent: false, ..own }),
                Task::Visit(_) => Task::wander(-walker.heading, crowd.time.now),
                _ => Task::hold(walker.resting_point(), None),
            };
            crowd.orders.finish(who.id, Outcome::Stuck, &mut crowd.events);
            tasks::command(crowd, scenery, row, task);
        }
    }
}

/// None if they are on no journey.
fn hindrance(crowd: &Crowd, scenery: &Scenery, grid: &Grid, row: usize) -> Option<Hindrance> {
    let mind = &crowd.roster[row].mind;
    let is_waiting = match mind.task {
        Task::Go(_) => false,
        Task::Visit(visit) if visit.is_ordered && !visit.is_staying() => {
            matches!(visit.stage, VisitStage::Waiting(_))
                || visit.awaits_the_queue(&crowd.attendance[visit.site])
                    && crowd.roster.walker(row).is_standing()
        }
        // Until their leader has arrived, they share that one's fate.
        Task::Accompany(own) if own.is_sent => {
            let leader = crowd.groups[mind.membership?.group].members[0] as usize;
            matches!(crowd.roster[leader].mind.task, Task::Go(_))
        }
        _ => return None,
    };
    let walker = crowd.roster.walker(row);
    Some(
        if is_waiting
            || !walker.is_up()
            || mind.is_at_kerb
            || mind.awaits_ride
            || walker.rides()
            || crowd.transit.passenger(crowd.roster[row].who.id).is_some()
            || mind.passage.is_waiting
            || walker.is_walking() && walker.intent.speed == 0.0
        {
            Hindrance::Wait
        } else if walker.density > QUEUE || walker.is_standing() {
            let (routes, ground) =
                (&crowd.routing.all()[walker.ground as usize], scenery.ground(walker.ground));
            let opening =
                mind.route.and_then(|route| routes.awaited(ground, route, mind.progress, walker.spot));
            Hindrance::Queue(opening.map_or(UNKNOWN_WAY, |it| it.distance))
        } else if (is_slowed(walker) || mind.two_way.width(crowd.time.now).is_some())
            && is_hemmed_in(crowd.roster.slot(row), crowd.roster.walkers(), grid)
        {
            Hindrance::HemmedIn
        } else {
            Hindrance::Nothing
        },
    )
}

fn is_slowed(walker: &Walker) -> bool {
    walker.stalled > 0.0 || walker.speed < walker.intent.speed / 2.0
}

/// Someone at a door's jamb, in a file along a wall or beside a stream that comes on has no crowd ahead, and waits for a
/// turn all the same.
fn is_hemmed_in(slot: usize, walkers: &[Walker], grid: &Grid) -> bool {
    let (me, reach) = (&walkers[slot], PASSING);
    let passes = |other: &Walker| {
        other.row != me.row
            && !other.is_gone
            && other.is_walking()
            && other.position.distance(me.position) < reach
    };
    grid.runs(me.position.xz(), reach, slot).flatten().any(|slot| passes(&walkers[slot]))
}
