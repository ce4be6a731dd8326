//! Throws people down, kills them, and stands them up again.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Crowd, membership, placing, tasks};
use crate::agents::{Condition, Fall, FallEnd, Intent, Ride, Stance};
use crate::base::Id;
use crate::base::random::{self, Purpose, Random};
use crate::behavior::{Errand, Task};
use crate::motion::Locomotion;
use crate::nav::ground::{Spot, Walkable};
use crate::orders::Outcome;
use crate::save::records;
use crate::scenery::Scenery;

/// The most metres a second at which anyone is thrown: along the ground, and upwards, which is a metre high.
const FASTEST: [f32; 2] = [20.0, 4.4];
/// The most that a body lies askew to the blow, as a tangent.
const ASKEW: f32 = 0.45;
/// Metres from their spot at which someone who was told to stand there walks back to it.
const ASTRAY: f32 = 0.6;

/// Throws someone at `velocity`, unless they are dead or a script moves them, and says whether it has. They are up
/// again after `seconds`, or as soon as they can be.
pub(crate) fn knock_down(
    crowd: &mut Crowd,
    scenery: &Scenery,
    row: usize,
    velocity: Vec3,
    seconds: f32,
) -> bool {
    let (id, now) = (crowd.roster[row].who.id, crowd.time.now);
    if !crowd.roster.walker(row).is_alive() || matches!(crowd.roster[row].mind.task, Task::TakenOver(_)) {
        return false;
    }
    let lying = lying(crowd, id);
    let sliding = lay_down(crowd, scenery, row, velocity.xz().clamp_length_max(FASTEST[0]), lying.is_some());
    let fall = Fall {
        at: lying.map_or(now, |it| it.at),
        thrown_at: now,
        rise: velocity.y.clamp(0.0, FASTEST[1]),
        end: FallEnd::UpAt(now),
    };
    let soonest = f64::from(sliding.max(fall.flight())).max(Fall::FALLING) + Fall::GETTING_UP;
    let earlier = if let Some(Fall { end: FallEnd::UpAt(time), .. }) = lying { time } else { now };
    set(crowd, id, Some(Fall { end: FallEnd::UpAt(earlier.max(now + soonest.max(seconds.into()))), ..fall }));
    true
}

/// The seconds for which someone is down, between two bounds.
pub(crate) fn own_seconds(crowd: &Crowd, row: usize, [least, most]: [f32; 2]) -> f32 {
    random::between(&mut own_random(crowd, row, 1), least, most)
}

/// Their order is cut short, and their company goes on without them.
pub(crate) fn kill(crowd: &mut Crowd, scenery: &Scenery, id: Id) {
    if !crowd.has(id) || crowd.falls.is_dead(id) {
        return;
    }
    let (now, lying) = (crowd.time.now, lying(crowd, id));
    let is_pending =
        crowd.orders.pending(id).is_some() || crowd.away.get(id).is_some_and(|it| it.pending.is_some());
    crowd.for_each(&[id], |crowd, row| membership::leave(crowd, scenery, row));
    crowd.orders.finish(id, Outcome::Interrupted, &mut crowd.events);
    if is_pending {
        crowd.orders.refuse_as(id, Outcome::Interrupted, &mut crowd.events);
    }
    crowd.away.assign(&[id], |it| records::Task::Hold { home: it.foothold().xz(), reached: None });
    crowd.away.edit(&[id], |it| it.company = None);
    crowd.for_each(&[id], |crowd, row| {
        tasks::assign(crowd, scenery, row, Task::hold(crowd.roster.walker(row).spot.at, None));
        if lying.is_none() {
            lay_down(crowd, scenery, row, Vec2::ZERO, false);
        }
    });
    let end = FallEnd::DiedAt(now);
    set(
        crowd,
        id,
        Some(lying.map_or(Fall { at: now, thrown_at: now, rise: 0.0, end }, |it| Fall { end, ..it })),
    );
}

/// The dead get up with nothing to do, and the fallen get up now.
pub(crate) fn revive(crowd: &mut Crowd, scenery: &Scenery, id: Id) {
    let Some(fall) = lying(crowd, id) else { return };
    let end = FallEnd::UpAt(crowd.time.now.max(fall.at + Fall::FALLING) + Fall::GETTING_UP);
    set(crowd, id, Some(Fall { end, ..fall }));
    if fall.is_deadly() {
        crowd.away.assign(&[id], |_| records::Task::Wander);
        crowd.for_each(&[id], |crowd, row| tasks::set_free(crowd, scenery, row));
    }
}

/// At once.
pub(crate) fn stand_up(crowd: &mut Crowd, scenery: &Scenery, id: Id) {
    set(crowd, id, None);
    crowd.for_each(&[id], |crowd, row| {
        let (record, walker) = crowd.roster.both_mut(row);
        (walker.intent, walker.speed, walker.until_decision) =
            (Intent { aim: walker.spot.at, ..Intent::default() }, 0.0, 0.0);
        if let Task::Hold(hold) = record.mind.task
            && !walker.rides()
            && hold.home.distance(walker.spot.at) > ASTRAY
        {
            let home = scenery.ground(walker.ground).walkable(walker.size).trace(walker.spot, hold.home).end;
            tasks::assign(crowd, scenery, row, Task::Go(Errand::back_to(home)));
        }
    });
}

pub(crate) fn set(crowd: &mut Crowd, id: Id, fall: Option<Fall>) {
    crowd.falls.set(id, fall);
    let condition = fall.map_or(Condition::Up, |it| it.condition());
    crowd.for_each(&[id], |crowd, row| crowd.roster.walker_mut(row).condition = condition);
    if fall.is_some() && crowd.cues.get(id).is_some_and(|it| it.once.is_some()) {
        crowd.cues.edit(id, |cue| cue.once = None);
    }
}

/// Their fall, unless they are getting up from it.
fn lying(crowd: &Crowd, id: Id) -> Option<Fall> {
    crowd.falls.get(id).filter(|it| it.getting_up(crowd.time.now).is_none())
}

fn own_random(crowd: &Crowd, row: usize, draw: u64) -> Random {
    random::keyed(crowd.seed, crowd.roster[row].who.number, Purpose::Fall, crowd.time.now.to_bits() ^ draw)
}

/// Has them fall on their back, and slide to where their body has room. Returns the seconds that this takes.
fn lay_down(crowd: &mut Crowd, scenery: &Scenery, row: usize, throw: Vec2, lies_already: bool) -> f32 {
    (crowd.roster[row].mind.stance, crowd.roster[row].mind.is_at_kerb) = (Stance::Idle, false);
    if !scenery.is_started() {
        return 0.0;
    }
    let (networks, was) = (scenery.networks(), *crowd.roster.walker(row));
    if was.ride == Ride::Carrier {
        crowd.roster.walker_mut(row).intent = Intent { aim: was.position.xz(), ..Intent::default() };
        return 0.0;
    }
    let ground = scenery.ground(was.ground).walkable(was.size);
    if was.is_aloft() || was.is_on_link() {
        let is_nearer = |exit: &Spot| ground.point(*exit).distance(was.position) < was.covered;
        placing::put_on(
            crowd,
            scenery,
            row,
            was.ground,
            was.link_exit().filter(is_nearer).unwrap_or(was.spot),
        );
    }
    let askew = random::between(&mut own_random(crowd, row, 0), -ASKEW, ASKEW);
    let (half, walker) = (crowd.roster[row].who.body.height / 2.0, crowd.roster.walker_mut(row));
    walker.cut_step_short(networks.terrain(), networks.grounds(), crowd.time);
    let (course, speed) =
        (walker.course * walker.speed + throw).clamp_length_max(FASTEST[0]).normalize_and_length();
    let end = ground
        .trace(walker.spot, walker.spot.at + course * (speed * speed / (2.0 * Locomotion::FRICTION)))
        .end;
    let facing = if lies_already {
        walker.heading
    } else {
        (-throw).normalize_or(walker.heading).rotate(Vec2::new(1.0, askew)).normalize()
    };
    let (aim, facing) = room_to_lie(ground, end, facing, half);
    let speed = speed.max((2.0 * Locomotion::FRICTION * aim.distance(walker.spot.at)).sqrt());
    walker.intent = Intent { aim, speed, facing, ..Intent::default() };
    (walker.course, walker.speed) = ((aim - walker.spot.at).normalize_or(walker.course), speed);
    (walker.stalled, walker.until_decision, walker.wall_free, walker.is_at_ease) = (0.0, 1.0, 0.0, false);
    crowd.roster.note_speed(speed);
    speed / Locomotion::FRICTION
}

/// The middle and the facing of a body that reaches `half` metres to either end, near `spot` and out of the walls.
fn room_to_lie(ground: Walkable, spot: Spot, facing: Vec2, half: f32) -> (Vec2, Vec2) {
    let room = |axis: Vec2| {
        [axis, -axis].map(|way| ground.trace(spot, spot.at + way * 2.0 * half).end.at.distance(spot.at))
    };
    let (mut facing, [mut ahead, mut behind]) = (facing, room(facing));
    if ahead + behind < 2.0 * half
        && let [left, right] = room(facing.perp())
        && left + right > ahead + behind
    {
        (facing, ahead, behind) = (facing.perp(), left, right);
    }
    let half = half.min((ahead + behind) / 2.0);
    (spot.at + facing * ((half - behind).max(0.0) - (half - ahead).max(0.0)), facing)
}
