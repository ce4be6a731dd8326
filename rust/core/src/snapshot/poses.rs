//! The crowd as it is drawn.

use std::hint::black_box;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agents::AlarmResponse;
use crate::agents::{
    Body, COARSEST, Cue, CuedClip, Fall, Gait, Grade, Mood, Movement, Odometer, Ride, Sex, Stance, Walker,
};
use crate::base::Id;
use crate::base::plan::{Rect, lift};
use crate::base::random::{self, Purpose};
use crate::behavior::SEAT_HEIGHT;
use crate::behavior::{Record, Task};
use crate::crowd::{Crowd, admit};
use crate::lod::Viewpoint;
use crate::scenery::Scenery;
use crate::stepper::Stepper;

/// With margins: the sine of the angle by which a view is widened, and the pixels a metre from which anyone is in reserve.
const WIDENING: f32 = 0.35;
const RESERVE: f32 = 4.0;
/// Metres by which the end of someone's step may be away from where they are drawn.
const STEP: f32 = 1.5;
/// Metres above the floor round which the top of a seat is looked for.
const USUAL_SEAT: f32 = 0.45;
const AT_ONCE: usize = 32;
/// In place of the slot of someone who is away.
const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Poses<'a> {
    pub(super) crowd: &'a Crowd,
    pub(super) scenery: &'a Scenery,
    pub(super) stepper: &'a Stepper,
}

/// What is drawn of one person.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub id: Id,
    /// Their role's row, which holds until the roles change.
    pub role: u32,
    pub position: Vec3,
    /// The x and z of the unit vector that they face along.
    pub heading: Vec2,
    /// Metres a second, in plan and along each axis.
    pub speed: f32,
    pub velocity: Vec3,
    /// Radians a second about +y.
    pub turning: f32,
    /// Metres a second that their odometer gains.
    pub pace: f32,
    /// Their clip unless they stand, and what its phase follows.
    pub movement: Movement,
    pub odometer: Odometer,
    /// Width, height and depth.
    pub size: Vec3,
    pub age: f32,
    pub sex: Sex,
    pub color: [f32; 4],
    /// Whether a camera sees any of them, and whether one might before long.
    pub is_in_view: bool,
    pub is_in_reserve: bool,
    /// What a metre covers there, on the screen that shows it largest.
    pub pixels: f32,
    /// Metres to the nearest camera.
    pub distance: f32,
    pub grade: Grade,
    /// The id of their cluster's stand-in.
    pub cluster: Option<Id>,
    /// Whether they have a [`Portrait::fall`].
    pub is_down: bool,
    /// The share of them that has faded away, as they come into the range of a replica or leave it.
    pub absence: f32,
    slot: u32,
}

/// Whom to look for, besides those whom a camera sees.
#[derive(Clone, Copy)]
pub struct Search {
    /// Global. Some just outside it are found too.
    pub area: Rect,
    /// Metres outside a view.
    pub reach: f32,
    /// Whether to allow for cameras that go on turning: each view is widened, and those near a camera are in reserve.
    pub has_margins: bool,
}

impl Search {
    pub const ANYWHERE: Rect = Rect { min: Vec2::splat(-1e9), max: Vec2::splat(1e9) };
    const ALL: Self = Self { area: Self::ANYWHERE, reach: f32::INFINITY, has_margins: false };
}

/// What a humanoid needs beyond a pose.
#[derive(Clone, Copy, Debug)]
pub struct Portrait<'a> {
    pub body: Body,
    /// What they play whenever they stand, and what a script has asked for in its place.
    pub stance: Stance,
    pub cued_clip: Option<&'a CuedClip>,
    /// What their place or their post has them play, if the script has not.
    pub pastime: Option<&'a str>,
    /// What their state shows, and what a script has asked for in its place.
    pub mood: Mood,
    pub cued_mood: Option<Mood>,
    /// Metres from their feet up to the seat that they sit on.
    pub seat: Option<f32>,
    pub fall: Option<Fall>,
    /// When they were jostled, while they mind that.
    pub jostled_at: Option<f64>,
    pub once: Option<&'a CuedClip>,
}

impl<'a> Poses<'a> {
    pub fn has_camera(self) -> bool {
        self.cameras().next().is_some()
    }

    /// Everyone who is drawn, in no fixed order, `blend` of the way through the last tick.
    pub fn all(self, blend: f32) -> impl Iterator<Item = Pose> {
        let present = self.crowd.roster.walkers().iter().enumerate().filter(move |it| self.is_drawn(it.1));
        present.map(move |(slot, walker)| self.pose(slot, walker, blend, Search::ALL).0)
    }

    /// The same, for those whom a camera sees or `search` finds.
    pub fn visit_seen(self, blend: f32, search: Search, visit: impl FnMut(Pose)) {
        let (roster, sorting) = (&self.crowd.roster, self.stepper.sorting());
        let drift = STEP + roster.top_speed() * sorting.slack() * self.crowd.time.last_tick;
        let (margin, widening) =
            (search.reach + roster.largest() + STEP, if search.has_margins { WIDENING } else { 0.0 });
        let covered = |it: &Viewpoint| if search.has_margins { it.surroundings() } else { it.bounds() };
        let bounds = self.cameras().fold(Rect::EMPTY, |rect, it| rect.union(covered(it)));
        let area = bounds.grown(margin).intersection(search.area.moved(-self.scenery.origin().xz()));
        if bounds.is_empty() || area.is_empty() {
            return;
        }
        let may_be_seen = |at: Vec3| {
            self.cameras().any(|it| {
                it.outside_widened(at, widening) < margin || search.has_margins && it.surrounds(at, RESERVE)
            })
        };
        let (near, mut slots) = (area.grown(STEP), Vec::new());
        sorting.grid().visit_cells(area.grown(drift), |slot, at| {
            slots.extend((near.holds(at.xz()) && may_be_seen(at)).then_some(slot));
        });
        let in_cells = slots.len();
        roster.visit_off_grid(area.grown(drift), |slot| slots.push(slot));
        let among = |range: Range<usize>| {
            let mut poses = Vec::with_capacity(range.len());
            // Reading for several people in a row lets their waits for memory overlap.
            for (first, few) in range.clone().step_by(AT_ONCE).zip(slots[range].chunks(AT_ONCE)) {
                let walkers = few.iter().map(|&slot| (slot, &roster.walkers()[slot]));
                walkers
                    .clone()
                    .for_each(|(_, it)| _ = black_box((it.row, it.position.x, it.heading.x, it.is_stray)));
                walkers.clone().for_each(|(_, it)| {
                    _ = black_box(roster.draw_records().get(it.row as usize).map(|it| it.id))
                });
                for (index, (slot, walker)) in (first..).zip(walkers) {
                    if walker.is_off_grid() == (index >= in_cells) && self.is_drawn(walker) {
                        poses.extend(
                            Some(self.pose(slot, walker, blend, search)).filter(|it| it.1).map(|it| it.0),
                        );
                    }
                }
            }
            poses
        };
        self.stepper.workers().map_ranges(slots.len(), among).into_iter().flatten().for_each(visit);
    }

    /// They are relative to the ground's origin.
    pub fn cameras(self) -> impl Iterator<Item = &'a Viewpoint> + Clone {
        self.stepper.cameras().iter()
    }

    /// The most pixels that a metre may cover on the ground of the global `area`.
    pub fn most_pixels(self, area: Rect) -> f32 {
        let area = area.moved(-self.scenery.origin().xz()).intersection(self.scenery.networks().bounds());
        let of =
            |it: &Viewpoint| it.pixels(lift(it.position.xz().min(area.max).max(area.min), it.position.y));
        self.cameras().map(of).fold(0.0, f32::max)
    }

    /// One person, drawn or not.
    pub fn of(self, id: Id, blend: f32) -> Option<Pose> {
        let Some(row) = self.crowd.roster.find(id) else { return self.of_away(id) };
        Some(self.pose(self.crowd.roster.slot(row), self.crowd.roster.walker(row), blend, Search::ALL).0)
    }

    /// For a pose of this snapshot. It is slower to read.
    #[inline]
    pub fn portrait(self, pose: &Pose) -> Portrait<'a> {
        let (body, stance, mood) = match self.crowd.roster.walkers().get(pose.slot as usize) {
            Some(walker) => {
                let record = &self.crowd.roster[walker.row as usize];
                (record.who.body, record.mind.stance, record.mood(walker.stalled))
            }
            None => (
                self.crowd
                    .away
                    .get(pose.id)
                    .map(|it| admit::identity(it).body)
                    .expect("the pose is of this snapshot"),
                Stance::Idle,
                Mood::Calm,
            ),
        };
        let told = self.crowd.mirrored(pose.id).map(|it| &it.conduct);
        let (occupation, mood) =
            (told.and_then(|it| it.occupation.as_ref()), told.map_or(mood, |it| it.mood()));
        let cue = self.crowd.cues.get(pose.id);
        let jostled_at = cue.filter(|it| it.is_vexed(self.crowd.time.now)).and_then(|it| it.jostled_at);
        Portrait {
            body,
            stance,
            cued_clip: cue.and_then(|it| it.clip_at(self.crowd.time.now)),
            pastime: occupation.and_then(|it| it.pastime.as_deref()).or_else(|| self.pastime(pose.slot)),
            mood: if jostled_at.is_some() && mood != Mood::Afraid { Mood::Annoyed } else { mood },
            fall: self.fall(pose),
            jostled_at,
            once: cue.and_then(|it| it.once.as_ref()),
            cued_mood: cue.and_then(|it| it.mood),
            seat: occupation
                .and_then(|it| Some(f32::from(it.seat?) / 100.0))
                .or_else(|| (stance == Stance::Sit).then(|| self.seat(pose.slot)).flatten()),
        }
    }

    #[inline]
    pub fn fall(self, pose: &Pose) -> Option<Fall> {
        pose.is_down.then(|| self.crowd.falls.get(pose.id)).flatten()
    }

    /// On a replica, the server's name for each key of a mesh or a node that a cue may have.
    pub fn names(self) -> impl Iterator<Item = (u64, &'a str)> {
        self.crowd.mirror.iter().flat_map(|it| &it.names).map(|(&key, name)| (key.into(), &**name))
    }

    /// That of [`crate::Event::ClipFinished`].
    pub fn clip_name(self, number: u32) -> Option<&'a str> {
        self.crowd.cues.clip_names().get(number as usize).map(|it| &**it)
    }

    #[inline]
    pub fn cue(self, id: Id) -> Option<&'a Cue> {
        self.crowd.cues.get(id)
    }

    /// In no fixed order.
    pub fn cues(self) -> impl Iterator<Item = &'a Cue> {
        self.crowd.cues.all().map(|it| it.1)
    }

    /// A visitor takes up another of the place's clips now and then.
    #[inline]
    pub(crate) fn pastime(self, slot: u32) -> Option<&'a str> {
        const SECONDS: f64 = 9.0;
        let walker = self.crowd.roster.walkers().get(slot as usize)?;
        let Record { who, mind } = &self.crowd.roster[walker.row as usize];
        let clips = match mind.task {
            _ if walker.ride == Ride::Climbing => return Some("climb"),
            _ if walker.ride == Ride::Descending => return Some("climb_down"),
            _ if walker.ride == Ride::Jumping => return Some("jump"),
            Task::Duty(duty) if duty.is_near(walker.spot.at) => {
                self.scenery.stations().get(duty.station as usize)?.clip.as_slice()
            }
            Task::Alarmed(own) if own.response == AlarmResponse::Cower && own.has_taken_it_in => {
                return Some("cower");
            }
            Task::Visit(visit) if visit.is_engaged() => &self.scenery.sites()[visit.site].place.clips,
            _ => return None,
        };
        let draw = |occasion| {
            random::between(
                &mut random::keyed(self.crowd.seed, who.number, Purpose::Pastime, occasion),
                0.0,
                0.999,
            )
        };
        let spell = || 1 + (self.crowd.time.now / SECONDS + f64::from(draw(0))) as u64;
        (!clips.is_empty()).then(|| &*clips[(draw(spell()) * clips.len() as f32) as usize])
    }

    /// Over a marker that lies on the floor it is the level's own, if that has one.
    pub(crate) fn seat(self, slot: u32) -> Option<f32> {
        let walker = self.crowd.roster.walkers().get(slot as usize)?;
        let Gait::Placed(feet) = walker.intent.gait else { return None };
        let drawn = self.crowd.roster.draw_records()[walker.row as usize];
        if let Some((carrier, passenger)) = self.crowd.transit.passenger(drawn.id) {
            let carrier = self.scenery.carriers().get(carrier)?;
            let seat =
                carrier.pose.transform_point3(carrier.deck.places.get(passenger.place as usize)?.position);
            return Some(
                Some(seat.y - self.scenery.origin().y - feet)
                    .filter(|&it| it > USUAL_SEAT / 3.0)
                    .unwrap_or(USUAL_SEAT),
            );
        }
        let visit = self.crowd.roster[walker.row as usize].mind.task.visit()?;
        let marker = self.scenery.sites()[visit.site].posts.get(usize::from(visit.post?))?.seat?;
        if marker.y > feet + 0.5 * SEAT_HEIGHT * drawn.size.y {
            return Some(marker.y - feet);
        }
        let top = self.scenery.networks().terrain().surface_near(marker.with_y(feet + USUAL_SEAT));
        Some(
            top.map(|it| it - feet).filter(|&it| it > USUAL_SEAT / 3.0).unwrap_or(SEAT_HEIGHT * drawn.size.y),
        )
    }

    fn of_away(self, id: Id) -> Option<Pose> {
        let record = self.crowd.away.get(id)?;
        let body = admit::identity(record).body;
        Some(Pose {
            id,
            role: record.role,
            position: record.position,
            heading: record.heading,
            speed: 0.0,
            velocity: Vec3::ZERO,
            turning: 0.0,
            pace: 0.0,
            movement: Movement::Stand,
            odometer: admit::odometer(record),
            size: body.size(),
            age: body.age,
            sex: body.sex,
            color: self.scenery.roles().row(record.role).color,
            is_in_view: false,
            is_in_reserve: false,
            pixels: 0.0,
            distance: f32::INFINITY,
            grade: COARSEST,
            cluster: None,
            is_down: self.crowd.falls.get(id).is_some(),
            absence: 0.0,
            slot: NO_SLOT,
        })
    }

    #[inline]
    fn is_drawn(self, walker: &Walker) -> bool {
        !walker.is_gone && !self.crowd.roster.draw_records()[walker.row as usize].is_hidden
    }

    /// Also whether `search` finds them, wherever its area is.
    #[inline(always)]
    fn pose(self, slot: usize, walker: &Walker, blend: f32, search: Search) -> (Pose, bool) {
        let (roster, time) = (&self.crowd.roster, self.crowd.time);
        let (drawn, (feet, heading)) =
            (roster.draw_records()[walker.row as usize], walker.at(time.ticks, blend));
        let (middle, radius) = (feet + Vec3::Y * (drawn.size.y / 2.0), drawn.size.length() / 2.0);
        let (mut outside, mut nearest, mut pixels) = (f32::INFINITY, f32::INFINITY, 0.0_f32);
        let (widening, mut is_surrounded) = (if search.has_margins { WIDENING } else { 0.0 }, false);
        for camera in self.cameras() {
            nearest = nearest.min(camera.position.distance_squared(middle));
            let beyond = camera.outside_widened(middle, widening) - radius;
            outside = outside.min(beyond);
            pixels = pixels.max(if beyond < search.reach { camera.pixels(middle) } else { 0.0 });
            is_surrounded |= search.has_margins && beyond >= 0.0 && camera.surrounds(middle, RESERVE);
        }
        let velocity = walker.velocity(time.last_tick);
        let (speed, seconds) =
            (velocity.xz().length(), (f32::from(walker.span) * time.last_tick).max(f32::MIN_POSITIVE));
        let lead =
            self.stepper.sorting().lead_of(slot).map(|lead| &roster.walkers()[lead]).filter(|it| !it.is_gone);
        let mut pose = Pose {
            is_down: false,
            id: drawn.id,
            absence: f32::from(drawn.absence) * (1.0 / 255.0),
            role: drawn.role,
            position: feet + self.scenery.origin(),
            heading,
            speed,
            velocity,
            turning: walker.heading.perp_dot(walker.previous_heading) / seconds,
            pace: walker.legs.counted_speed(speed).copysign(walker.step().dot(walker.heading)),
            // Sitting down and getting up are no steps.
            movement: if matches!(walker.intent.gait, Gait::Placed(_)) {
                Movement::Stand
            } else {
                walker.legs.movement
            },
            odometer: walker.odometer_at(time, blend),
            size: drawn.size,
            age: drawn.age,
            sex: drawn.sex,
            color: self.scenery.roles().row(drawn.role).color,
            is_in_view: outside < 0.0,
            is_in_reserve: is_surrounded && outside >= 0.0,
            pixels,
            distance: nearest.sqrt(),
            slot: slot as u32,
            grade: walker.grade,
            cluster: lead.map(|lead| roster.draw_records()[lead.row as usize].id),
        };
        if walker.rides() {
            self.convey(&mut pose, walker, blend);
        }
        if !walker.is_up() {
            self.throw(&mut pose, time.at(blend));
        }
        (pose, outside < search.reach || is_surrounded)
    }

    /// Their legs go by their own speed. A carrier is drawn where it is, and not a tick behind as people are.
    #[inline(never)]
    fn convey(self, pose: &mut Pose, walker: &Walker, blend: f32) {
        let tick = self.crowd.time.last_tick;
        (pose.speed, pose.pace, pose.movement, pose.odometer) =
            (walker.speed, walker.speed, walker.legs.movement, walker.odometer);
        pose.odometer.add(pose.movement, (blend - 1.0) * tick * walker.speed);
        if walker.ride == Ride::Carrier {
            pose.position += pose.velocity * tick;
        }
    }

    /// Until a tick has passed they keep the pose that they had, so that a ragdoll can take that.
    #[inline(never)]
    fn throw(self, pose: &mut Pose, time: f64) {
        let Some(fall) = self.crowd.falls.get(pose.id).filter(|it| it.at < self.crowd.time.now) else {
            return;
        };
        let (lift, tick) = (fall.lift(time), self.crowd.time.last_tick);
        pose.position.y += lift;
        pose.velocity.y += (fall.lift(time + f64::from(tick)) - lift) / tick.max(f32::MIN_POSITIVE);
        (pose.is_down, pose.movement, pose.pace) = (true, Movement::Stand, 0.0);
    }
}
