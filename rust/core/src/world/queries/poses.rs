//! The crowd as it is drawn.

use std::hint::black_box;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::detail::{COARSEST, Grade};
use crate::minds::Demeanour;
use crate::motion::Walker;
use crate::people::{Body, Role, Sex};
use crate::plan::Rect;
use crate::world::{Id, World};

/// Metres by which the grid may have someone away from where they are drawn.
const STEP: f32 = 1.5;
const AT_ONCE: usize = 32;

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

impl World {
    /// Everyone, in no fixed order, `blend` of the way through the last tick.
    pub fn poses(&self, blend: f32) -> impl Iterator<Item = Pose> {
        let present = self.roster.walkers.iter().enumerate().filter(|it| self.is_drawn(it.1));
        present.map(move |(slot, walker)| self.pose(slot, walker, blend, f32::INFINITY).0)
    }

    /// The same, for those who are in a camera's view or within `reach` metres of it.
    pub fn visit_seen(&self, blend: f32, reach: f32, mut visit: impl FnMut(Pose)) {
        let margin = reach + self.roster.largest + STEP;
        let bounds = self.eyes.iter().fold(Rect::EMPTY, |rect, eye| rect.union(eye.bounds()));
        if bounds.is_empty() {
            return;
        }
        let seen = |slot: usize| {
            let walker = &self.roster.walkers[slot];
            self.is_drawn(walker)
                .then(|| self.pose(slot, walker, blend, reach))
                .filter(|it| it.1)
                .map(|it| it.0)
        };
        let among = |slots: Range<usize>| {
            let (mut near, mut poses) = (Vec::new(), Vec::new());
            self.grid.visit_within(bounds.grown(margin), slots, |slot, position| {
                near.extend(self.eyes.iter().any(|eye| eye.outside(position) < margin).then_some(slot));
            });
            poses.reserve(near.len());
            // Reading for several people in a row lets their waits for memory overlap.
            for few in near.chunks(AT_ONCE) {
                let walkers = few.iter().map(|&slot| (slot, &self.roster.walkers[slot]));
                walkers
                    .clone()
                    .for_each(|(_, it)| _ = black_box((it.row, it.position.x, it.heading.x, it.is_touched)));
                walkers.clone().for_each(|(_, it)| {
                    _ = black_box(self.roster.looks.get(it.row as usize).map(|look| look.id))
                });
                poses.extend(walkers.filter(|it| !it.1.is_touched).filter_map(|it| seen(it.0)));
            }
            poses
        };
        self.workers.map_ranges(self.grid.slots().len(), among).into_iter().flatten().for_each(&mut visit);
        self.roster.touched.iter().filter_map(|&slot| seen(slot as usize)).for_each(visit);
    }

    /// One person, drawn or not.
    pub fn pose_of(&self, id: Id, blend: f32) -> Option<Pose> {
        let Some(row) = self.roster.find(id) else { return self.pose_away(id) };
        let slot = self.roster.slot(row);
        Some(self.pose(slot, &self.roster.walkers[slot], blend, f32::INFINITY).0)
    }

    fn pose_away(&self, id: Id) -> Option<Pose> {
        let (record, body) = (self.away.get(id)?, self.person(id)?.body);
        Some(Pose {
            id,
            role: record.role,
            position: record.position,
            heading: record.heading,
            speed: 0.0,
            size: Vec3::new(body.width(), body.height, body.depth()),
            age: body.age,
            sex: body.sex,
            color: self.roles.row(record.role).color,
            is_in_view: false,
            pixels: 0.0,
            distance: f32::INFINITY,
            grade: COARSEST,
            cluster: None,
            slot: u32::MAX,
        })
    }

    /// Leaves someone out of the poses, as the game draws them itself, or puts them back.
    pub fn set_hidden(&mut self, id: Id, is_hidden: bool) {
        self.for_each(&[id], |world, row| world.roster.looks[row].is_hidden = is_hidden);
    }

    #[inline]
    fn is_drawn(&self, walker: &Walker) -> bool {
        !walker.is_gone && !self.roster.looks[walker.row as usize].is_hidden
    }

    /// What a humanoid needs beyond a pose, which has to be of someone who is in the simulation now. It is slower to read.
    #[inline]
    pub fn portrait(&self, pose: &Pose) -> (Body, Demeanour) {
        let walker = &self.roster.walkers[pose.slot as usize];
        let record = &self.roster.rows[walker.row as usize];
        (record.who.body, Demeanour::of(record, walker.stalled))
    }

    /// The roles by the rows that poses name, with those that have left the table.
    pub fn role_rows(&self) -> &[Role] {
        self.roles.rows()
    }

    /// Seconds since the start, `blend` of the way through the last tick.
    pub fn time_at(&self, blend: f32) -> f64 {
        self.now - f64::from((1.0 - blend) * self.last_tick)
    }

    /// Also whether they are within `reach` metres of a view.
    #[inline]
    fn pose(&self, slot: usize, walker: &Walker, blend: f32, reach: f32) -> (Pose, bool) {
        let (look, (feet, heading)) = (self.roster.looks[walker.row as usize], walker.at(self.ticks, blend));
        let (middle, radius) = (feet + Vec3::Y * (look.size.y / 2.0), look.size.length() / 2.0);
        let (mut outside, mut nearest, mut pixels) = (f32::INFINITY, f32::INFINITY, 0.0_f32);
        for eye in self.eyes.iter().filter(|eye| eye.is_camera()) {
            nearest = nearest.min(eye.position.distance_squared(middle));
            let beyond = eye.outside(middle) - radius;
            outside = outside.min(beyond);
            pixels = pixels.max(if beyond < reach { eye.pixels(middle) } else { 0.0 });
        }
        let lead = self.sorting.lead_of(slot).map(|lead| &self.roster.walkers[lead]).filter(|it| !it.is_gone);
        let pose = Pose {
            id: look.id,
            role: look.role,
            position: feet + self.networks.terrain.origin,
            heading,
            speed: walker.velocity(self.last_tick).xz().length(),
            size: look.size,
            age: look.age,
            sex: look.sex,
            color: self.roles.row(look.role).color,
            is_in_view: outside < 0.0,
            pixels,
            distance: nearest.sqrt(),
            slot: slot as u32,
            grade: walker.grade,
            cluster: lead.map(|lead| self.roster.looks[lead.row as usize].id),
        };
        (pose, outside < reach)
    }
}
