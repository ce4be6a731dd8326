//! Lets people in and out at the doors.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::routines;
use crate::base::Id;
use crate::base::plan::Rect;
use crate::base::random::{self, Purpose};
use crate::behavior::Task;
use crate::crowd::{Crowd, indoors};
use crate::lod::ticks_within;
use crate::save::city::Stay;
use crate::scenery::Scenery;
use crate::snapshot::Snapshot;
use crate::stepper::Stepper;

/// Seconds between the times at which people come and go at the doors. In a large crowd each costs a sort of everyone,
/// so the doors take turns in the ticks just before one.
const DOOR_ROUND: f32 = 0.55;
/// The companies that one door lets out in that time.
const PER_DOOR: u8 = 2;
/// Those indoors who are looked at in that time: so many, and one for every so many of them.
const LOOKED_AT: [usize; 2] = [200, 500];
/// Seconds after which someone tries again who has found the door busy, and no ground before it.
const BUSY: [f32; 2] = [0.3, 2.5];
const NO_GROUND: [f32; 2] = [5.0, 15.0];
/// Seconds by which a companion cuts a stay short, so as to leave with the others.
const TOGETHER: f64 = 45.0;
/// So many who are slowed, within so many metres of a doorstep, are a throng.
const THRONG: (u32, f32) = (9, 3.0);

/// Comes before a tick's step.
pub(crate) fn run(seconds: f32, crowd: &mut Crowd, scenery: &Scenery, stepper: &Stepper) {
    let round = ticks_within(DOOR_ROUND, seconds);
    let (turn, turns) = (round - 1 - crowd.time.ticks % round, (round / 2).max(2) - 1);
    if turn < turns {
        let_out([turn, turns].map(u32::from), crowd, scenery, stepper);
    }
    if turn < turns || crowd.roster.count() < 10_000 {
        let_in(crowd, scenery);
    }
}

pub(super) fn let_in(crowd: &mut Crowd, scenery: &Scenery) {
    while let Some(id) = crowd.entrants.pop() {
        let Some(row) = crowd.roster.find(id).filter(|&row| crowd.roster.walker(row).can_think()) else {
            continue;
        };
        let visit = crowd.roster[row]
            .mind
            .task
            .visit()
            .filter(|it| it.is_staying() && scenery.sites()[it.site].is_door());
        if let Some(visit) = visit.filter(|_| crowd.orders.pending(id).is_none()) {
            routines::take_in(row, &scenery.sites()[visit.site], visit, crowd, scenery);
        }
    }
}

fn let_out([turn, turns]: [u32; 2], crowd: &mut Crowd, scenery: &Scenery, stepper: &Stepper) {
    let (now, most) = (crowd.time.now, LOOKED_AT[0] + crowd.away.count() / LOOKED_AT[1]);
    let due: Vec<_> =
        crowd.away.by_time().all().take_while(|it| it.0 <= now).take(most).map(|it| it.1).collect();
    let (mut leaving, mut doors) =
        (indexmap::IndexSet::<Id, rustc_hash::FxBuildHasher>::default(), FxHashMap::<u32, u8>::default());
    for id in due {
        let Some((person, stay)) = crowd.away.get(id).filter(|_| !leaving.contains(&id)).and_then(|it| {
            it.stay.filter(|stay| stay.address % turns == turn).map(|stay| (it.clone(), stay))
        }) else {
            continue;
        };
        let later = |[least, most]: [f32; 2]| {
            let mut random = random::keyed(crowd.seed, person.number, Purpose::Door, now.to_bits());
            Some(Stay { until: now + f64::from(random::between(&mut random, least, most)), ..stay })
        };
        let (busy, groundless) = (later(BUSY), later(NO_GROUND));
        let room = doors.entry(stay.address).or_insert_with(|| {
            PER_DOOR * u8::from(!is_thronged(person.position, Snapshot::new(crowd, scenery, stepper)))
        });
        let put_off = match () {
            () if *room == 0 => busy,
            () if !indoors::can_come_out(crowd, scenery, &person) => groundless,
            () => routines::longer_stay(&person, stay, crowd, scenery),
        };
        if let Some(stay) = put_off {
            crowd.away.set_stay(id, stay);
            continue;
        }
        *room -= 1;
        let goes_too = |it: Stay| {
            it.address == stay.address
                && (!it.is_visitor || !it.is_ordered && it.until < now + TOGETHER && it.hour == stay.hour)
        };
        let company = person.company.into_iter().flat_map(|it| crowd.away.members(it.group));
        leaving.insert(id);
        leaving.extend(
            company.filter(|&other| crowd.away.get(other).and_then(|it| it.stay).is_some_and(goes_too)),
        );
    }
    if !leaving.is_empty() {
        let leaving = Vec::from_iter(leaving);
        indoors::come_out(crowd, scenery, &leaving);
        crowd.for_each(&leaving, |crowd, row| {
            let walker = crowd.roster.walker(row);
            if let Task::Wander(_) = crowd.roster[row].mind.task {
                crowd.roster[row].mind.task =
                    Task::wander((walker.spot.at - walker.position.xz()).normalize_or(walker.heading), now);
            }
            routines::plan(row, crowd, scenery);
        });
        crowd.roster.file_strays();
    }
}

/// Whoever came out into a throng would be shut in by it, and bar the door to those who make it up.
fn is_thronged(doorstep: Vec3, snapshot: Snapshot) -> bool {
    let ((least, reach), mut slowed) = (THRONG, 0);
    snapshot.nearby().visit_all_near(Rect::around([doorstep.xz()]).grown(reach), |_, feet, walker| {
        slowed += u32::from(feet.distance(doorstep) < reach && walker.is_walking() && walker.is_slowed());
    });
    slowed >= least
}
