//! Changes how people go about what they are doing, or where they are.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Adjustment, carriers};
use crate::agents::{Cue, CuedClip, Gait, Intent};
use crate::base::{Id, limits};
use crate::behavior::{Task, Visit, VisitStage};
use crate::crowd::{Crowd, placing, presence, tasks};
use crate::motion::Locomotion;
use crate::nav::Networks;
use crate::save::records;
use crate::scenery::Scenery;

/// Metres a second that a shove gives at the most, and the seconds for which a hard one stops someone.
const HARDEST_SHOVE: f32 = 12.0;
const DAZED: f32 = 0.4;
/// Metres in one move above which someone who is driven is put down there, and does not pass what lies between.
const JUMP: f32 = 1.5;
/// Metres a second below which they stand.
const STILL: f32 = 0.05;

pub(super) fn apply(adjustment: &Adjustment, ids: &[Id], crowd: &mut Crowd, scenery: &Scenery) {
    match *adjustment {
        Adjustment::Pace(factor) => set_pace(ids, factor, crowd),
        Adjustment::Face(point) => face(ids, point.xz(), scenery.origin().xz(), crowd),
        Adjustment::Push(_) if !scenery.is_started() => {}
        Adjustment::Push(impulse) => {
            crowd.for_each(ids, |crowd, row| push(row, impulse, crowd, scenery.networks()))
        }
        Adjustment::Hide(is_hidden) => {
            crowd.for_each(ids, |crowd, row| crowd.roster.set_hidden(row, is_hidden))
        }
        Adjustment::Clip(ref clip) => cue(ids, crowd, |cue| cue.set_clip(clip.as_ref())),
        Adjustment::Once { ref clip, seconds } => {
            let once = CuedClip {
                name: clip.clone(),
                from: crowd.time.now,
                until: crowd.time.now + f64::from(seconds),
            };
            let up: Vec<_> = ids.iter().copied().filter(|&id| crowd.falls.get(id).is_none()).collect();
            cue(&up, crowd, |cue| cue.once = Some(once.clone()))
        }
        Adjustment::Mood(mood) => cue(ids, crowd, |cue| cue.mood = mood),
        Adjustment::Tint(tint) => cue(ids, crowd, |cue| cue.tint = tint),
        Adjustment::Gait(ref gait) => cue(ids, crowd, |cue| cue.gait.clone_from(gait)),
        Adjustment::Watch(key) => cue(ids, crowd, |cue| cue.watched = key),
        Adjustment::Prop { ref bone, mesh } => cue(ids, crowd, |cue| cue.set_prop(bone, mesh)),
    }
}

fn cue(ids: &[Id], crowd: &mut Crowd, change: impl Fn(&mut Cue)) {
    for &id in ids {
        if crowd.has(id) {
            crowd.cues.edit(id, &change);
        }
    }
}

fn set_pace(ids: &[Id], factor: f32, crowd: &mut Crowd) {
    crowd.away.edit(ids, |person| person.pace = factor);
    crowd.for_each(ids, |crowd, row| {
        if std::mem::replace(&mut crowd.roster[row].mind.pace, factor) != factor {
            crowd.roster.walker_mut(row).until_decision = 0.0;
        }
    });
}

/// Someone who lies has their feet turned that way, and that is all.
fn face(ids: &[Id], point: Vec2, origin: Vec2, crowd: &mut Crowd) {
    crowd.away.edit(ids, |person| person.looks_at = Some(point));
    crowd.for_each(ids, |crowd, row| {
        if !crowd.roster.walker(row).is_up() {
            let walker = crowd.roster.walker_mut(row);
            walker.intent.facing = (point - origin - walker.spot.at).normalize_or(walker.heading);
            return walker.turn_to(walker.intent.facing);
        }
        let is_news = crowd.roster[row].mind.looks_at.replace(point) != Some(point);
        let walker = crowd.roster.walker_mut(row);
        if is_news && walker.is_standing() {
            walker.until_decision = 0.0;
        }
    });
}

fn push(row: usize, impulse: Vec3, crowd: &mut Crowd, networks: &Networks) {
    if crowd.roster.walker(row).is_aloft() || !crowd.roster.walker(row).can_think() {
        return;
    }
    let (weight, walker) = (crowd.roster[row].who.body.weight, crowd.roster.walker_mut(row));
    walker.cut_step_short(networks.terrain(), networks.grounds(), crowd.time);
    let velocity = (walker.course * walker.speed + impulse.xz() / weight).clamp_length_max(HARDEST_SHOVE);
    (walker.course, walker.speed) = velocity.normalize_and_length();
    let (metres, seconds) = Locomotion::stopping(walker.speed);
    let aim = walker.spot.at + walker.course * metres;
    walker.intent = Intent { aim, speed: walker.intent.speed, ..Intent::default() };
    (walker.until_decision, walker.is_at_ease) =
        (seconds + DAZED * (impulse.length() / weight).min(1.0), false);
    crowd.roster.note_speed(velocity.length());
}

pub(super) fn teleport(id: Id, position: Vec3, crowd: &mut Crowd, scenery: &Scenery) {
    crowd.away.edit(&[id], |person| {
        (person.position, person.footing, person.riding) =
            (position, records::Footing::Ground, Default::default());
        if let records::Task::Hold { .. } = person.task {
            person.task = records::Task::Hold { home: position.xz(), reached: None };
        }
    });
    presence::recall(crowd, scenery, id);
    crowd.for_each(&[id], |crowd, row| {
        placing::put_down(crowd, scenery, row, position);
        crowd.transit.drop_passenger(id);
        carriers::catch(row, position, crowd, scenery);
        let task = match crowd.roster[row].mind.task {
            Task::Hold(_) => Task::hold(crowd.roster.walker(row).spot.at, None),
            Task::Visit(visit @ Visit { stage: VisitStage::Waiting(_) | VisitStage::Entering, .. }) => {
                Task::Visit(visit.turned_back(crowd.time.now))
            }
            _ => return,
        };
        tasks::command(crowd, scenery, row, task);
    });
}

pub(super) fn drive(
    id: Id,
    position: Vec3,
    heading: Vec2,
    seconds: f32,
    crowd: &mut Crowd,
    scenery: &Scenery,
) {
    if !scenery.is_started() || !limits::is_in_range(position) {
        return;
    }
    if crowd.away.get(id).is_some_and(|it| it.task == records::Task::TakenOver) {
        crowd
            .away
            .edit(&[id], |person| (person.position, person.footing) = (position, records::Footing::Ground));
    }
    let is_taken_over = |&row: &usize| matches!(crowd.roster[row].mind.task, Task::TakenOver(_));
    let Some(row) = crowd.roster.find(id).filter(is_taken_over) else { return };
    let (point, networks) = (position - scenery.origin(), scenery.networks());
    if crowd.roster.walker(row).position.distance(point) > JUMP {
        placing::put_down(crowd, scenery, row, position);
        let walker = crowd.roster.walker_mut(row);
        (walker.position, walker.previous) = (point, point);
    }
    let walker = crowd.roster.walker_mut(row);
    walker.cut_step_short(networks.terrain(), networks.grounds(), crowd.time);
    walker.spot = scenery.ground(walker.ground).nearest(point);
    let speed = walker.position.distance(point) / seconds.max(1e-3);
    let gait = if speed < STILL { Gait::Placed(point.y) } else { Gait::Carried(point.y) };
    walker.intent =
        Intent { gait, aim: point.xz(), speed, facing: heading.normalize_or_zero(), ..Intent::default() };
    crowd.roster.note_speed(speed.min(*limits::SPEED.end()));
}
