//! Taking turns where two cannot pass. The side whose first has less of the way left goes on. The others wait beside
//! its mouth, or go back there. While both sides want in, the clock decides.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Turn;
use crate::agents::Gait;
use crate::nav::ground::{Section, Spot};
use crate::nav::size::{Clearance, Size};

/// Metres: from how far off someone minds such a way, how much of it they see, and between their looks at it.
const NEAR: f32 = 6.0;
const LONGEST: f32 = 40.0;
const STEP: f32 = 0.35;
/// A wider stretch that is shorter than so many metres is no place to pass.
const BAY: f32 = 2.2;
/// Metres beyond its far end within which those count who wait there.
const FAR_SIDE: f32 = 3.0;
/// Metres before its mouth, and beside the way out of it, at which people wait.
const WAITING: Vec2 = Vec2::new(0.7, 0.6);
/// People a square metre ahead.
const ALONE: f32 = 0.15;
const PACKED: f32 = 2.0;
/// The corners of their route at which someone who is packed in looks for a bend.
const CORNERS: usize = 3;
/// Metres a second below which someone who waits comes no nearer.
const SLOW: f32 = 0.3;
/// Seconds of a side's turn at a door, and how many more it needs for each metre of the way.
const SHORTEST_TURN: f32 = 15.0;
const PER_METRE: f32 = 4.0;
/// That of someone who goes back, who goes aside, and who waits.
const DEFERENCE: [f32; 3] = [30.0, 1e3, 1e5];
/// The cosine of the angle within which a leg goes along the way, and not past its mouth.
const ALONG: f32 = 0.5;
/// Tells the two sides apart. No level is laid out at right angles to it.
pub(super) const BEARING: Vec2 = Vec2::new(0.93, 0.37);

/// What others can tell of someone who is bound through such a way.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// Metres to its far end. 0 if there is none.
    left: f32,
    /// The unit vector along which they go where it begins for them.
    axis: Vec2,
    /// Just before that.
    mouth: Vec2,
    is_bent: bool,
    /// Whether they have gone in, and are going on.
    is_under_way: bool,
    pub is_waiting: bool,
}

impl Passage {
    pub fn is_on(self) -> bool {
        self.left > 0.0
    }
}

/// The way as someone finds it.
struct Narrows {
    /// Where it begins for them, and where it ends.
    first: Section,
    last: Section,
    end: Spot,
    /// Metres.
    narrowest: f32,
    widest: f32,
    is_bent: bool,
    /// Whether they are bound no further than into it.
    ends_inside: bool,
    /// Metres from them to those two.
    from: f32,
    to: f32,
    /// The least that someone has left who goes their way, and who comes on.
    ours: f32,
    theirs: f32,
}

pub(super) fn take_turns(turn: &mut Turn) {
    let was = std::mem::take(&mut turn.decision.mind.passage);
    // Someone of little importance finds out when they meet another.
    let is_alone = turn.walker.grade >= 2 && turn.walker.density < ALONE && !was.is_on();
    if is_alone || !matches!(turn.decision.intent.gait, Gait::Walk | Gait::Halt) {
        return;
    }
    let at_bend = room_at_bend(turn, was);
    if !(was.is_on() || is_near(turn, at_bend)) {
        return;
    }
    // From beside its mouth, the next corner of their route may be out of sight.
    let by_its_mouth = || was.is_waiting.then(|| find(turn, was, at_bend, Some(was.mouth))).flatten();
    let way = find(turn, was, at_bend, None).or_else(by_its_mouth);
    // In a bend the inner corner may hide what follows.
    let is_in_bend = was.is_under_way && was.is_bent && was.left > BAY && turn.at().distance(was.mouth) < BAY;
    if is_in_bend && way.as_ref().is_none_or(|it| it.from >= BAY) {
        turn.decision.intent.deference = 0.0;
        return turn.decision.mind.passage = was;
    }
    let Some(way) = way else { return };
    let is_inside = way.from < STEP && way.first.local(turn.at()).x > -STEP / 2.0;
    // Half a step more for one side settles a tie.
    let left = way.to + STEP * if way.is_first_side() { 1.0 } else { 1.5 };
    // It may be a dead end, so those who come out go first.
    let left = left + if way.ends_inside { LONGEST } else { 0.0 };
    // A bend is wider than the rest, and from in it what follows looks like a new mouth.
    let has_entered = is_inside || was.is_under_way && way.from < BAY;
    let is_waiting = way.theirs < way.ours.min(left) || !has_entered && is_their_turn(turn, &way);
    let mouth = way.first.point(Vec2::NEG_X * STEP);
    turn.decision.mind.passage = Passage {
        left,
        axis: way.first.axis,
        mouth,
        is_bent: way.is_bent,
        is_under_way: has_entered && !is_waiting,
        is_waiting,
    };
    turn.think_within(way.from - WAITING.x);
    if is_waiting {
        wait(turn, way.first, is_inside);
    } else if is_inside && way.to > WAITING.x {
        turn.decision.intent.deference = 0.0;
    }
}

/// Goes back out of `mouth`, or to the side of the way out of it, and stands there.
fn wait(turn: &mut Turn, mouth: Section, is_inside: bool) {
    let (own, beside) = (mouth.local(turn.at()), mouth.width / 2.0 + WAITING.y);
    let is_clear = !is_inside && own.y.abs() > beside - turn.walker.radius;
    let is_there = turn.walker.speed < SLOW || own.length() < FAR_SIDE / 2.0;
    turn.decision.intent.deference = DEFERENCE[usize::from(!is_inside) + usize::from(is_clear)];
    if is_clear && is_there {
        // Unlike those who stand, they go on making room for each other.
        turn.divert(mouth.middle);
        return turn.decision.intent.speed = 0.0;
    }
    let along = if is_inside { own.x - 1.0 } else { (own.x + f32::from(is_clear)).min(-WAITING.x) };
    turn.divert(mouth.point(Vec2::new(along, if is_inside { 0.0 } else { beside.copysign(own.y) })));
}

/// The straight legs that they have before them, each with the metres to its start. The first may be `via` a point.
fn legs<'a>(turn: &'a Turn, via: Option<Vec2>) -> impl Iterator<Item = (Spot, Vec2, f32)> + 'a {
    let corners = turn
        .route
        .into_iter()
        .flat_map(|it| turn.routes.ahead(&turn.ground, it, turn.decision.mind.progress));
    let aim = turn.route.is_none().then_some(Spot { at: turn.decision.intent.aim, ..turn.walker.spot });
    let via = via.map(|at| turn.ground.trace(turn.walker.spot, at).end);
    via.into_iter().chain(corners).chain(aim).scan((turn.walker.spot, 0.0), |(from, walked), to| {
        let leg = (*from, to.at, *walked);
        (*from, *walked) = (to, *walked + from.at.distance(to.at));
        Some(leg)
    })
}

/// Two streams need more room to pass each other round a bend than on a straight way, and two packed ones more still.
fn room_at_bend(turn: &Turn, was: Passage) -> Size {
    let loose = turn.walker.size.pair().wider();
    let packed = loose.wider().wider();
    let leads_into_one = |(corner, to, _): (Spot, Vec2, f32)| {
        let beyond = turn.ground.trace(corner, corner.at.move_towards(to, BAY)).end;
        turn.ground.narrows(beyond, to - corner.at, packed.gap()).is_some()
    };
    let is_packed = was.is_bent
        || turn.walker.density > PACKED && legs(turn, None).skip(1).take(CORNERS).any(leads_into_one);
    if is_packed { packed } else { loose }
}

/// Whether they come to a way that `pair` does not pass.
fn is_near(turn: &Turn, pair: Size) -> bool {
    let me = turn.walker;
    let within = |(from, to, walked): (Spot, Vec2, f32)| {
        turn.ground.trace(from, from.at.move_towards(to, NEAR - walked))
    };
    let clearance = legs(turn, None)
        .take_while(|it| it.2 < NEAR)
        .fold(Clearance::OPEN, |all, leg| all.and(within(leg).clearance));
    !clearance.admits(pair)
        || me.wall_free <= 0.0 && turn.ground.narrows(me.spot, me.heading, pair.gap()).is_some()
}

fn find(turn: &Turn, was: Passage, at_bend: Size, via: Option<Vec2>) -> Option<Narrows> {
    let pair = turn.walker.size.pair();
    let way = survey(turn, at_bend.gap(), via)?;
    let is_bent = was.is_bent || way.first.axis.dot(way.last.axis) < ALONG;
    if is_bent || way.widest < pair.gap() {
        return Some(Narrows { is_bent, ..way });
    }
    (way.narrowest < pair.gap()).then(|| survey(turn, pair.gap(), via))?
}

fn survey(turn: &Turn, widest: f32, via: Option<Vec2>) -> Option<Narrows> {
    let mut way = None::<Narrows>;
    let mut whole = 0.0;
    for (mut spot, to, walked) in legs(turn, via) {
        let (start, (direction, length)) = (spot.at, (to - spot.at).normalize_and_length());
        for step in (0..).map(|it| it as f32 * STEP).take_while(|&it| it < length) {
            let metres = walked + step;
            if metres > way.as_ref().map_or(NEAR, |it| (it.to + BAY).min(LONGEST)) {
                return way;
            }
            spot = turn.ground.slide(spot, start + direction * step - spot.at);
            if let Some(section) =
                turn.ground.narrows(spot, direction, widest).filter(|it| it.axis.dot(direction) > ALONG)
            {
                way.get_or_insert_with(|| Narrows::new(section, spot, metres)).extend(section, spot, metres);
            }
            if let Some(way) = &mut way {
                way.count_those_at(turn, spot);
            }
        }
        whole = walked + length;
    }
    way.map(|it| Narrows { ends_inside: whole < it.to + 2.0 * STEP, ..it })
}

impl Narrows {
    fn new(first: Section, end: Spot, from: f32) -> Self {
        let (narrowest, widest, ours, theirs) = (first.width, first.width, f32::MAX, f32::MAX);
        Self {
            first,
            last: first,
            end,
            narrowest,
            widest,
            is_bent: false,
            ends_inside: false,
            from,
            to: from,
            ours,
            theirs,
        }
    }

    fn extend(&mut self, section: Section, end: Spot, metres: f32) {
        (self.last, self.end, self.to) = (section, end, metres);
        (self.narrowest, self.widest) = (self.narrowest.min(section.width), self.widest.max(section.width));
    }

    fn is_first_side(&self) -> bool {
        (self.first.axis + self.last.axis).dot(BEARING) > 0.0
    }

    fn count_those_at(&mut self, turn: &Turn, spot: Spot) {
        for passage in bound_through(turn, spot, 2.0 * STEP)
            .filter(|it| !it.is_waiting && it.axis.dot(self.last.axis).abs() > ALONG)
        {
            let least =
                if passage.axis.dot(self.last.axis) < 0.0 { &mut self.theirs } else { &mut self.ours };
            *least = least.min(passage.left);
        }
    }
}

fn is_their_turn(turn: &Turn, way: &Narrows) -> bool {
    let needed = 1.0 + PER_METRE * (way.to - way.from) / SHORTEST_TURN;
    let seconds = SHORTEST_TURN * (needed as u32).next_power_of_two() as f32;
    let is_even = ((turn.perception.now / f64::from(seconds)) as u64).is_multiple_of(2);
    way.is_first_side() != is_even
        && bound_through(turn, way.end, FAR_SIDE).any(|it| it.axis.dot(way.last.axis) < 0.0)
}

/// The others within `reach` metres of `spot` who are bound through such a way.
fn bound_through<'a>(turn: &'a Turn, spot: Spot, reach: f32) -> impl Iterator<Item = Passage> + 'a {
    turn.others_near(turn.ground.point(spot), reach)
        .map(|it| turn.perception.records[it.row as usize].mind.passage)
        .filter(|it| it.is_on())
}
