//! The crowd as it is drawn.

use std::hint::black_box;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agents::{Body, COARSEST, CuedClip, Grade, Mood, Movement, Odometer, Sex, Stance, Walker};
use crate::base::Id;
use crate::base::plan::Rect;
use crate::crowd::{Crowd, admit};
use crate::lod::Viewpoint;
use crate::scenery::Scenery;
use crate::stepper::Stepper;

/// Metres by which the grid may have someone away from where they are drawn.
const STEP: f32 = 1.5;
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
    /// Metres a second.
    pub speed: f32,
    /// Their clip unless they stand, and what its phase follows.
    pub movement: Movement,
    pub odometer: Odometer,
    /// Width, height and depth.
    pub size: Vec3,
    pub age: f32,
    pub sex: Sex,
    pub color: [f32; 4],
    /// Whether a camera sees any of them.
    pub is_in_view: bool,
    /// What a metre covers there, on the screen that shows it largest.
    pub pixels: f32,
    /// Metres to the nearest camera.
    pub distance: f32,
    pub grade: Grade,
    /// The id of their cluster's stand-in.
    pub cluster: Option<Id>,
    slot: u32,
}

/// What a humanoid needs beyond a pose.
#[derive(Clone, Copy, Debug)]
pub struct Portrait<'a> {
    pub body: Body,
    /// What they play whenever they stand, and what a script has asked for in its place.
    pub stance: Stance,
    pub cued_clip: Option<&'a CuedClip>,
    /// What their state shows, and what a script has asked for in its place.
    pub mood: Mood,
    pub cued_mood: Option<Mood>,
}

impl<'a> Poses<'a> {
    pub fn has_camera(self) -> bool {
        self.stepper.viewpoints().iter().any(Viewpoint::is_camera)
    }

    /// Everyone who is drawn, in no fixed order, `blend` of the way through the last tick.
    pub fn all(self, blend: f32) -> impl Iterator<Item = Pose> {
        let present = self.crowd.roster.walkers().iter().enumerate().filter(move |it| self.is_drawn(it.1));
        present.map(move |(slot, walker)| self.pose(slot, walker, blend, f32::INFINITY).0)
    }

    /// The same, for those who are in a camera's view or within `reach` metres of it.
    pub fn visit_seen(self, blend: f32, reach: f32, mut visit: impl FnMut(Pose)) {
        let (roster, viewpoints, grid) =
            (&self.crowd.roster, self.stepper.viewpoints(), self.stepper.sorting().grid());
        let margin = reach + roster.largest() + STEP;
        let bounds = viewpoints.iter().fold(Rect::EMPTY, |rect, it| rect.union(it.bounds()));
        if bounds.is_empty() {
            return;
        }
        let seen = |slot: usize| {
            let walker = &roster.walkers()[slot];
            self.is_drawn(walker)
                .then(|| self.pose(slot, walker, blend, reach))
                .filter(|it| it.1)
                .map(|it| it.0)
        };
        let among = |slots: Range<usize>| {
            let (mut near, mut poses) = (Vec::new(), Vec::new());
            grid.visit_within(bounds.grown(margin), slots, |slot, position| {
                near.extend(viewpoints.iter().any(|it| it.outside(position) < margin).then_some(slot));
            });
            poses.reserve(near.len());
            // Reading for several people in a row lets their waits for memory overlap.
            for few in near.chunks(AT_ONCE) {
                let walkers = few.iter().map(|&slot| (slot, &roster.walkers()[slot]));
                walkers
                    .clone()
                    .for_each(|(_, it)| _ = black_box((it.row, it.position.x, it.heading.x, it.is_touched)));
                walkers.clone().for_each(|(_, it)| {
                    _ = black_box(roster.draw_records().get(it.row as usize).map(|it| it.id))
                });
                poses.extend(walkers.filter(|it| !it.1.is_touched).filter_map(|it| seen(it.0)));
            }
            poses
        };
        self.stepper
            .workers()
            .map_ranges(grid.slots().len(), among)
            .into_iter()
            .flatten()
            .for_each(&mut visit);
        roster.touched().iter().filter_map(|&slot| seen(slot as usize)).for_each(visit);
    }

    /// One person, drawn or not.
    pub fn of(self, id: Id, blend: f32) -> Option<Pose> {
        let Some(row) = self.crowd.roster.find(id) else { return self.of_away(id) };
        Some(self.pose(self.crowd.roster.slot(row), self.crowd.roster.walker(row), blend, f32::INFINITY).0)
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
        let cue = self.crowd.cues.get(pose.id);
        Portrait {
            body,
            stance,
            cued_clip: cue.and_then(|it| it.clip_at(self.crowd.time.now)),
            mood,
            cued_mood: cue.and_then(|it| it.mood),
        }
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
            movement: Movement::Stand,
            odometer: admit::odometer(record),
            size: body.size(),
            age: body.age,
            sex: body.sex,
            color: self.scenery.roles().row(record.role).color,
            is_in_view: false,
            pixels: 0.0,
            distance: f32::INFINITY,
            grade: COARSEST,
            cluster: None,
            slot: NO_SLOT,
        })
    }

    #[inline]
    fn is_drawn(self, walker: &Walker) -> bool {
        !walker.is_gone && !self.crowd.roster.draw_records()[walker.row as usize].is_hidden
    }

    /// Also whether they are within `reach` metres of a view.
    #[inline]
    fn pose(self, slot: usize, walker: &Walker, blend: f32, reach: f32) -> (Pose, bool) {
        let (roster, time) = (&self.crowd.roster, self.crowd.time);
        let (drawn, (feet, heading)) =
            (roster.draw_records()[walker.row as usize], walker.at(time.ticks, blend));
        let (middle, radius) = (feet + Vec3::Y * (drawn.size.y / 2.0), drawn.size.length() / 2.0);
        let (mut outside, mut nearest, mut pixels) = (f32::INFINITY, f32::INFINITY, 0.0_f32);
        for camera in self.stepper.viewpoints().iter().filter(|it| it.is_camera()) {
            nearest = nearest.min(camera.position.distance_squared(middle));
            let beyond = camera.outside(middle) - radius;
            outside = outside.min(beyond);
            pixels = pixels.max(if beyond < reach { camera.pixels(middle) } else { 0.0 });
        }
        let lead =
            self.stepper.sorting().lead_of(slot).map(|lead| &roster.walkers()[lead]).filter(|it| !it.is_gone);
        let pose = Pose {
            id: drawn.id,
            role: drawn.role,
            position: feet + self.scenery.origin(),
            heading,
            speed: walker.velocity(time.last_tick).xz().length(),
            movement: walker.legs.movement,
            odometer: walker.odometer_at(time, blend),
            size: drawn.size,
            age: drawn.age,
            sex: drawn.sex,
            color: self.scenery.roles().row(drawn.role).color,
            is_in_view: outside < 0.0,
            pixels,
            distance: nearest.sqrt(),
            slot: slot as u32,
            grade: walker.grade,
            cluster: lead.map(|lead| roster.draw_records()[lead.row as usize].id),
        };
        (pose, outside < reach)
    }
}
