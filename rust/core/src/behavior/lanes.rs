//! Keeping to one's own side of a corridor or a door, and clear of those who come out, while others come the other way.

use glam::Vec2;

use super::two_way::{self, ALONG, Stretch};
use super::{Turn, doorway, junction, travel};
use crate::agents::Gait;
use crate::base::random::Purpose;
use crate::nav::ground::Section;

/// People a square metre ahead from which someone minds a corridor, and from which a street or an opening too.
const BUSY: f32 = 0.15;
const CROWDED: f32 = 0.8;
/// Metres: the widest of those two, and from how far off they mind an opening.
const CORRIDOR: f32 = 5.0;
const STREET: f32 = 16.0;
const QUEUE: f32 = 6.0;
/// An opening counts that has less than this share of the width of the way before it.
const NARROWER: f32 = 0.8;
/// Metres ahead at which someone aims, and the seconds of their walk at which someone does who is on the wrong side.
const LEAD: f32 = 1.5;
const CROSSING: f32 = 2.0;
/// Widths of a way before their corner from which their berth alone keeps someone on their side.
const TURNING_OFF: f32 = 0.7;
/// That of someone whose middle is on the line between the lanes.
const DEFERENCE: f32 = 1.5;
/// The factor on that of someone who is at their wall.
const ASTRAY: f32 = 25.0;

pub(super) fn share_the_way(turn: &mut Turn) {
    let (me, intent, known) = (turn.walker, turn.decision.intent, turn.decision.mind.two_way);
    let width = known.width(turn.perception.now);
    let is_in_junction =
        width.zip(known.junction).is_some_and(|(it, at)| at.distance(turn.at()) < it + LEAD / 2.0);
    turn.decision.intent.keeps_lane = is_in_junction;
    if me.density < if me.is_far() { CROWDED } else { BUSY }
        || turn.decision.mind.passage.is_on()
        || doorway::is_at_door(turn)
    {
        return;
    }
    let (direction, distance) = (intent.aim - turn.at()).normalize_and_length();
    if !(intent.gait == Gait::Walk || intent.gait == Gait::Halt && distance > LEAD) {
        return;
    }
    let widest = if me.density < CROWDED { CORRIDOR } else { STREET };
    let walls = turn.ground.section(me.spot, direction, widest).filter(|it| it.axis.dot(direction) > ALONG);
    let here = walls.filter(|&it| goes_on(turn, it, direction));
    if here.is_none() && is_in_junction {
        // Those who are in it clear it first.
        turn.decision.intent.deference = 0.0;
    } else {
        let opening = (me.density >= CROWDED || width.is_some()).then(|| opening_ahead(turn, here)).flatten();
        opening.or(here).into_iter().for_each(|way| keep_lane(turn, way, opening.is_some()));
    }
    let has_two_sides = |width: &f32| *width >= me.size.pair().wider().gap();
    if let Some(width) = width.filter(|it| has_two_sides(it) && (me.stalled > 0.0 || me.is_queueing())) {
        leave_inside_of_bend(turn, direction, width);
    }
    if let Some(way) = walls.filter(|it| it.width <= CORRIDOR) {
        junction::heed(turn, way);
    }
}

/// Round a corner that is on the others' side, its wall is theirs to walk along.
fn leave_inside_of_bend(turn: &mut Turn, direction: Vec2, width: f32) {
    const NEAR: f32 = 0.3;
    let (me, own_side) = (turn.walker, direction.perp() * turn.perception.side);
    let walls =
        turn.ground.walls_near(me.spot).filter(|it| it.faces(me.position)).map(|it| it.away(me.spot.at));
    let nearest = walls.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let is_theirs =
        |away: &Vec2| away.length() < NEAR * width && away.normalize_or_zero().dot(own_side) > ALONG;
    if let Some(away) =
        nearest.filter(is_theirs).filter(|_| turn.ground.section(me.spot, direction, CORRIDOR).is_none())
    {
        turn.divert(turn.at() + (away.normalize() + direction * NEAR) * width / 2.0);
        turn.decision.intent.deference = (1.0 + turn.decision.intent.deference) * ASTRAY;
    }
}

/// Not at its end, where they may have to turn across the others.
fn goes_on(turn: &Turn, way: Section, direction: Vec2) -> bool {
    const STRAIGHT: f32 = 0.9;
    let further = || turn.ground.slide(turn.walker.spot, way.axis * LEAD / 2.0);
    way.axis.dot(direction) > STRAIGHT || turn.ground.section(further(), way.axis, STREET).is_some()
}

fn keep_lane(turn: &mut Turn, way: Section, is_opening: bool) {
    let stretch = Stretch::of(turn, way);
    if two_way::notice(turn, way, stretch, is_opening) {
        turn.think_within(0.0);
        defer(turn, way, is_opening);
        if is_opening || stretch.end - way.local(turn.at()).x > TURNING_OFF * way.width {
            keep_side(turn, way, is_opening);
        }
    }
}

/// The next on their route, if it is narrower than the way `here`.
fn opening_ahead(turn: &Turn, here: Option<Section>) -> Option<Section> {
    let it = turn
        .routes
        .next_opening(&turn.ground, turn.route?, turn.decision.mind.progress, turn.walker.spot)?
        .section;
    let is_narrower = |here: Section| it.width < NARROWER * here.width && -it.local(turn.at()).x < here.width;
    (it.width <= CORRIDOR && it.middle.distance(turn.at()) < QUEUE && here.is_none_or(is_narrower))
        .then_some(it)
}

/// Of two who meet, the one goes first who is further to their own side. Those who come out go before either.
fn defer(turn: &mut Turn, way: Section, is_opening: bool) {
    let own = way.local(turn.at());
    let trespass = (1.0 - turn.perception.side * own.y / turn.walker.radius).clamp(0.0, 2.0);
    let outside = if is_opening { travel::deference_before(-own.x.min(0.0)) } else { 0.0 };
    turn.decision.intent.deference = (1.0 + outside) * (1.0 + DEFERENCE * trespass.powi(4)) - 1.0;
}

fn keep_side(turn: &mut Turn, way: Section, is_opening: bool) {
    let (radius, aim) = (turn.walker.radius, turn.decision.intent.aim);
    let flip = Vec2::new(1.0, turn.perception.side);
    let [own, wish, aim] = [turn.at(), turn.at().move_towards(aim, LEAD), aim].map(|it| way.local(it) * flip);
    let outer = way.width / 2.0 - radius;
    let inner = radius.min(outer);
    if own.y < 0.0 {
        let along = own.x + CROSSING * turn.walker.speed.max(0.1);
        let across = inner + (outer - inner) * turn.own_number(Purpose::Habits, 6);
        turn.divert(
            way.point(Vec2::new(if is_opening { along.min(-2.0 * radius) } else { along }, across) * flip),
        );
    } else if wish.y < inner || !is_opening && wish.y < own.y && aim.y < inner {
        turn.divert(way.point(Vec2::new(wish.x, own.y.min(outer).max(inner)) * flip));
    }
}
