//! The tick of a replica: it puts each walker where their track is, and nobody thinks or steers.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::population;
use crate::agents::{Gait, Intent, Ride, Walker};
use crate::base::plan::lift;
use crate::base::{Event, Id, limits};
use crate::behavior::{Mind, Record, Task};
use crate::crowd::mirror::{Mirror, Mirrored};
use crate::crowd::{Crowd, placing, presence};
use crate::nav::Size;
use crate::scenery::Scenery;
use crate::stepper::Stepper;
use crate::wire::name_key;

/// Seconds in which someone fades in or out.
const FADE: f32 = 0.7;
/// Metres in plan and in height by which the own ground may lie off someone, and give their feet their height.
const FOOTING: [f32; 2] = [0.5, 1.0];

pub(crate) fn run(seconds: f32, crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) {
    let Some(mut mirror) = crowd.mirror.take() else { return };
    let before = mirror.clock.now();
    mirror.clock.pass(seconds.into());
    crowd.time.now += f64::from(seconds);
    (crowd.time.last_tick, crowd.time.ticks) = (seconds, crowd.time.ticks.wrapping_add(1));
    let (mut faded, mut riders) = (Vec::new(), Vec::new());
    for (&id, person) in &mut mirror.people {
        if crowd.roster.find(id).is_none() {
            put(id, person, (before, true), crowd, scenery, stepper);
        }
        person.track.pass(seconds);
        person.presence = (person.presence
            + (seconds / FADE).copysign(if person.is_leaving { -1.0 } else { 1.0 }))
        .clamp(0.0, 1.0);
        faded.extend((person.presence == 0.0 && person.is_leaving).then_some(id));
        riders.extend((person.conduct.ride() == Ride::Carrier).then_some(id));
        crowd.for_each(&[id], |crowd, row| step(row, person, mirror.clock.now(), crowd, scenery));
    }
    faded.sort_unstable();
    faded.into_iter().for_each(|id| remove(id, &mut mirror, crowd, scenery));
    crowd.roster.set_riders(riders.into_iter());
    crowd.mirror = Some(mirror);
    stepper.sort_unstepped(&mut crowd.roster, scenery);
    crowd.cues.rewind_while_moving(crowd.time.now, |id| crowd.roster.is_moving(id));
    crowd.cues.finish_clips(crowd.time.now, &mut crowd.events);
}

/// From the level's coordinates, or those of the carrier with this key, to the ground's. None if there is no such carrier.
pub(super) fn frame_of(carrier: Option<u32>, scenery: &Scenery) -> Option<Affine3A> {
    let Some(key) = carrier else {
        return Some(Affine3A::from_translation(-scenery.networks().terrain().anchor()));
    };
    let carrier = scenery.carriers().iter().find(|it| name_key(&it.name) == key)?;
    Some(Affine3A::from_translation(-scenery.origin()) * carrier.pose)
}

/// Their feet and their heading at the server's `time`.
fn pose(person: &Mirrored, time: f64, scenery: &Scenery) -> Option<(Vec3, Vec2)> {
    let frame = frame_of(person.track.motion.carrier, scenery)?;
    let heading = frame.transform_vector3(lift(person.track.heading, 0.0)).xz().normalize_or(Vec2::X);
    Some((frame.transform_point3(person.track.position(time)), heading))
        .filter(|it| limits::is_in_range(it.0 / 4.0))
}

/// Gives them their role and, if they have `jumped` or are not there yet, puts them down. That needs some ground, however far.
pub(super) fn put(
    id: Id,
    person: &Mirrored,
    (time, has_jumped): (f64, bool),
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) {
    let (roles, present) = (scenery.roles(), crowd.roster.find(id));
    let rows = roles.present_rows();
    let role =
        rows.iter().copied().find(|&it| name_key(&roles.row(it).name) == person.body.role).unwrap_or(rows[0]);
    let (number, pose) = (scenery.networks().of_role(role), pose(person, time, scenery));
    let Some((feet, heading)) = pose.filter(|_| !scenery.ground(number).is_empty()) else { return };
    let row = match present {
        Some(row) => row,
        None if population::make_room(1, crowd, scenery, stepper).is_err() => return,
        None => {
            crowd.away.remove(id);
            let mind = Mind::new(Task::hold(feet.xz(), None));
            crowd.roster.add(Record { who: person.body.identity(id, role), mind }, feet, heading)
        }
    };
    crowd.roster.set_role(row, role);
    placing::give_steering(crowd, roles, row);
    if present.is_none() || has_jumped || crowd.roster.walker(row).ground != number {
        let (condition, ticks) = (crowd.falls.condition(id), crowd.time.ticks);
        let walker = crowd.roster.stray_mut(row);
        walker.place(number, scenery.ground(number).nearest(feet), feet);
        walker.position = footing(walker, person, feet, scenery).unwrap_or(feet);
        (walker.previous, walker.span, walker.due, walker.condition) = (walker.position, 1, ticks, condition);
        walker.turn_to(heading);
        show_presence(row, person, crowd);
    }
}

pub(super) fn remove(id: Id, mirror: &mut Mirror, crowd: &mut Crowd, scenery: &Scenery) {
    if mirror.people.remove(&id).is_none() {
        return;
    }
    if crowd.has(id) {
        presence::despawn(crowd, scenery, &[id]);
    } else {
        crowd.cues.forget(id);
        crowd.falls.set(id, None);
        crowd.events.push(Event::Removed(id));
    }
}

fn step(row: usize, person: &Mirrored, time: f64, crowd: &mut Crowd, scenery: &Scenery) {
    let (seconds, next, pose) = (crowd.time.last_tick, crowd.time.ticks, pose(person, time, scenery));
    show_presence(row, person, crowd);
    let (record, walker) = crowd.roster.both_mut(row);
    let (feet, heading) = pose.unwrap_or((walker.position, walker.heading));
    let (on_ground, ride) = (footing(walker, person, feet, scenery), person.conduct.ride());
    (walker.previous, walker.previous_heading) = (walker.position, walker.heading);
    (walker.position, walker.heading) = (on_ground.unwrap_or(feet), heading);
    (walker.span, walker.due, walker.ride, record.mind.stance) = (1, next, ride, person.conduct.stance());
    let (course, speed) = (walker.step() / seconds).normalize_and_length();
    let own_pace = person.conduct.occupation.as_ref().map_or(0.0, |it| f32::from(it.pace) / 10.0);
    (walker.course, walker.speed) =
        (course, if ride == Ride::None { speed.min(*limits::SPEED.end()) } else { own_pace });
    let is_walking =
        person.track.motion.velocity.xz() != glam::IVec2::ZERO && ride == Ride::None || own_pace > 0.0;
    let gait = match (on_ground, is_walking) {
        _ if !walker.is_up() => Gait::Stand,
        (Some(_), true) => Gait::Walk,
        (Some(_), false) => Gait::Stand,
        (None, true) => Gait::Carried(feet.y),
        (None, false) => Gait::Placed(feet.y),
    };
    walker.intent = Intent { gait, aim: feet.xz(), ..Intent::default() };
    walker.legs.update(walker.speed);
    let forward = if ride == Ride::None { course.dot(heading) } else { 1.0 };
    walker
        .odometer
        .add(walker.legs.movement, walker.legs.counted_speed(walker.speed).copysign(forward) * seconds);
}

fn show_presence(row: usize, person: &Mirrored, crowd: &mut Crowd) {
    crowd.roster.set_absence(row, (255.0 * (1.0 - person.presence)) as u8);
}

/// Moves their spot along, and returns `feet` on the own ground. None if they are aloft, or it is not there.
fn footing(walker: &mut Walker, person: &Mirrored, feet: Vec3, scenery: &Scenery) -> Option<Vec3> {
    let ground = scenery.ground(walker.ground);
    let is_under = |spot: &_| {
        let offset = ground.point(*spot) - feet;
        offset.xz().length() < FOOTING[0] && offset.y.abs() < FOOTING[1]
    };
    let traced =
        Some(walker.spot).filter(is_under).or_else(|| ground.nearest_within(feet, FOOTING[1], |_| true))?;
    walker.spot = ground.walkable(Size::POINT).trace(traced, feet.xz()).end;
    if walker.spot.at.distance(feet.xz()) > 0.1 {
        walker.spot = ground.nearest_within(feet, FOOTING[1], |_| true).unwrap_or(walker.spot);
    }
    let height = Some(walker.spot)
        .filter(is_under)
        .filter(|_| !person.conduct.is_aloft())
        .map(|it| ground.point(it).y)?;
    Some(feet.with_y(scenery.networks().terrain().footing(lift(walker.spot.at, height)).y))
}
