//! One obstacle as it moves or stands, and how someone makes way for it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::steering::Advice;
use super::{Obstacle, Walker};
use crate::base::limits;
use crate::base::plan::{encloses, nearest_on_segment, sides};
use crate::nav::Hole;

/// Seconds of its travel that are heeded.
pub(super) const HORIZON: f32 = 2.5;
/// Seconds for which one that has moved has to stand before routes go round it.
const PARKING: f64 = 1.5;
/// Metres between shoulders and obstacle at which people mean to pass.
const BERTH: f32 = 0.25;
/// Seconds before the meeting by which a sidestep is complete, and that are left free in front.
const SOONEST: f32 = 0.3;
const TIME_GAP: f32 = 0.4;
/// Metres by which a dead-on meeting is passed on the right.
const KEEP_RIGHT: f32 = 0.05;
/// Metres a second above which a move is a jump, and gives no velocity.
const JUMP: f32 = 60.0;
/// Seconds over which a velocity is smoothed.
const SMOOTHING: f32 = 0.1;
/// Metres by which a corner may stir and still stand.
const STIR: f32 = 0.02;
/// The most metres a second, beyond a shuffle, at which someone who stands gets out of the way.
const DODGING: f32 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mover {
    pub position: Vec3,
    /// That of the circle round it.
    pub radius: f32,
    pub velocity: Vec2,
    /// From its position.
    outline: Vec<Vec2>,
    /// Where it was when its velocity was last taken.
    pub(super) last: Vec2,
    /// Where it has stood, and from when routes go round that.
    pub(super) resting: Hole,
    pub(super) parked_at: f64,
    #[serde(skip)]
    pub(super) key: u64,
}

impl Mover {
    pub fn is_sound(&self) -> bool {
        let mut vectors = self.outline.iter().copied().chain([
            self.last,
            self.position.xz(),
            Vec2::new(self.radius, self.position.y),
        ]);
        vectors.all(|it| it.length() < 1e7) && self.velocity.length() <= 2.0 * JUMP && self.resting.is_sound()
    }

    pub(super) fn new(obstacle: &Obstacle, origin: Vec3, parked_at: f64) -> Self {
        let corners = if obstacle.outline.len() >= 3 { &obstacle.outline[..] } else { &[] };
        let outline: Vec<_> = corners.iter().map(|&corner| corner - obstacle.position.xz()).collect();
        let (position, reach) =
            (obstacle.position - origin, outline.iter().map(|it| it.length()).reduce(f32::max));
        let is_round = corners.is_empty();
        let resting = Hole {
            corners: if is_round {
                vec![position.xz()]
            } else {
                corners.iter().map(|at| at - origin.xz()).collect()
            },
            radius: if is_round { obstacle.radius } else { 0.0 },
            bottom: position.y,
            height: limits::up_to(obstacle.height, limits::DISTANCE),
            is_fence: obstacle.is_fence && !is_round,
        };
        let (radius, velocity) = (reach.unwrap_or(obstacle.radius), Vec2::ZERO);
        Self {
            position,
            radius,
            velocity,
            outline,
            last: position.xz(),
            resting,
            parked_at,
            key: obstacle.key,
        }
    }

    /// Takes over from what it was `seconds` ago.
    pub(super) fn carry_on(&mut self, former: Self, seconds: f32, now: f64) {
        (self.velocity, self.last) = (former.velocity, former.last);
        self.measure_velocity(seconds);
        if self.resting.is_within(&former.resting, STIR) {
            (self.resting, self.parked_at) = (former.resting, former.parked_at);
        } else {
            self.parked_at = now + PARKING;
        }
    }

    /// Takes its velocity, `seconds` after that was last done.
    pub(super) fn measure_velocity(&mut self, seconds: f32) {
        if seconds == 0.0 {
            return;
        }
        self.velocity = match (self.position.xz() - self.last) / seconds {
            latest if latest.length() > JUMP => Vec2::ZERO,
            latest => self.velocity.lerp(latest, (seconds / SMOOTHING).min(1.0)),
        };
        self.last = self.position.xz();
    }

    pub(super) fn is_parked(&self, now: f64) -> bool {
        now >= self.parked_at
    }

    /// Adds the sidestep, the slowing and the push that it calls for at the time `now`.
    pub(super) fn advise(&self, me: &Walker, goal: Vec2, now: f64, advice: &mut Advice) {
        let offset = (self.position - me.position).xz();
        if !self.may_concern(me, goal, offset) {
            return;
        }
        let (normal, distance) = self.edge_from(offset, me.course);
        let is_parked = self.is_parked(now);
        // They turn sideways to pass what stands, as at a wall.
        let radius = if is_parked { me.radius.min(me.size.gap() / 2.0) } else { me.radius };
        advice.overlap -= normal * (radius - distance).max(0.0);
        advice.room = advice.room.min(distance - me.radius - BERTH);
        let is_fenced_in = || self.resting.is_fence && encloses(&self.outline, -offset);
        if !is_parked && !is_fenced_in() {
            self.anticipate(me, goal, (normal, distance), advice);
        }
    }

    /// Whether its bounding circle, `offset` from `me`, is close by, on the aim, or soon to be met.
    fn may_concern(&self, me: &Walker, goal: Vec2, offset: Vec2) -> bool {
        const CLOSE: f32 = 1.0;
        let (touch, squared) = (self.radius + me.radius, offset.length_squared());
        if squared > (touch + CLOSE + (self.velocity.length() + me.intent.speed) * HORIZON).powi(2) {
            return false;
        }
        let closing = goal * me.intent.speed - self.velocity;
        let width = (touch + BERTH) * closing.length();
        squared < (touch + CLOSE.max(me.intent.speed * TIME_GAP)).powi(2)
            || self.position.xz().distance_squared(me.intent.aim) < touch * touch
            || (closing.dot(offset) > -width && closing.perp_dot(offset).abs() < width)
    }

    /// The unit vector towards it and the metres to its edge, negative within, for someone whom it is `offset` from.
    fn edge_from(&self, offset: Vec2, fallback: Vec2) -> (Vec2, f32) {
        if self.outline.is_empty() {
            return (offset.normalize_or(fallback), offset.length() - self.radius);
        }
        let gaps = sides(&self.outline).map(|[a, b]| nearest_on_segment(-offset, a, b) + offset);
        let nearest = gaps
            .fold(Vec2::MAX, |best, it| if it.length_squared() < best.length_squared() { it } else { best });
        let (towards, distance) = nearest.normalize_and_length();
        let is_inside = !self.resting.is_fence && encloses(&self.outline, -offset);
        if is_inside { (-towards, -distance) } else { (towards, distance) }
    }

    /// Metres from its position to its two sides along the unit vector `axis`.
    fn span(&self, axis: Vec2) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], metres: f32| [low.min(metres), high.max(metres)];
        match self.outline.is_empty() {
            true => [-self.radius, self.radius],
            false => self.outline.iter().map(|corner| corner.dot(axis)).fold([f32::MAX, f32::MIN], widen),
        }
    }

    fn anticipate(&self, me: &Walker, goal: Vec2, (normal, distance): (Vec2, f32), advice: &mut Advice) {
        let (offset, approach) = ((self.position - me.position).xz(), me.course.dot(normal));
        if approach > 0.1 {
            let allowed = (distance - me.radius) / TIME_GAP + self.velocity.dot(normal).max(0.0);
            advice.speed = advice.speed.min(allowed.max(0.0) / approach);
        }
        let is_home_taken = self.edge_from(self.position.xz() - me.intent.aim, normal).1 < me.radius;
        advice.is_in_the_way |= is_home_taken;

        let (along, closing) = (goal * me.intent.speed - self.velocity).normalize_and_length();
        let ([near, far], [left, right]) = (self.span(along), self.span(along.perp()));
        let (wanted, miss) =
            ((right - left) / 2.0 + me.radius + BERTH, along.perp_dot(offset) + (left + right) / 2.0);
        let until = along.dot(offset) + near - me.radius - BERTH;
        let seconds = until.max(0.0) / closing;
        // Nothing is gained by going round what stands on the aim, or beyond it.
        let is_moot = self.velocity.dot(along) > -0.2 && (is_home_taken || me.way().1 < until);
        let is_ahead = along.dot(offset) + if self.outline.is_empty() { 0.0 } else { far } > 0.0;
        if is_ahead && miss.abs() < wanted && seconds < HORIZON && closing > 0.0 && !is_moot {
            // Nobody runs to get in front of what crosses their way: they slow, and pass behind.
            let side = (KEEP_RIGHT - miss - 0.8 * wanted * along.perp().dot(goal)).signum();
            let sidestep = along.perp() * side * (wanted + side * miss) / (seconds + SOONEST);
            advice.swerve += sidestep;
            advice.speed = advice.speed.min((me.intent.speed + sidestep.dot(me.course)).max(0.0));
            advice.urgency = advice.urgency.max(sidestep.length().min(DODGING));
            advice.is_in_the_way = true;
        }
    }
}
