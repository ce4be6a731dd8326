//! Finding people by where they are. The cost follows the area that is asked about, and not the crowd.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Sight;
use crate::agents::Walker;
use crate::base::plan::{Rect, lift};
use crate::base::refusal::{check_number, check_points};
use crate::base::{Id, Refusal, Time, limits};
use crate::crowd::Roster;
use crate::scenery::Scenery;
use crate::stepper::Stepper;
use crate::zones::{Extent, Passage};

/// Metres above or below a point within which people count for its density.
const SAME_FLOOR: f32 = 1.5;
/// Metres of a ray that are searched at a time, and from which a search for the nearest widens.
const STRETCH: f32 = 8.0;
/// Metres that a seat may lie from where the grid has its sitter, and the least that anyone may have been pushed.
const LEEWAY: f32 = 0.5;

/// The cosine of the angle to either side within which someone sees, which is 70°.
const FIELD_OF_VIEW: f32 = 0.342;
/// The share of their height at which their eyes are.
const EYES: f32 = 0.93;

/// Which roles a query counts.
#[derive(Clone, Debug)]
pub struct Selection(Option<Vec<u32>>);

impl Selection {
    pub const ALL: Self = Self(None);
}

#[derive(Clone, Copy)]
pub struct Nearby<'a> {
    pub(super) roster: &'a Roster,
    pub(super) time: Time,
    pub(super) scenery: &'a Scenery,
    pub(super) stepper: &'a Stepper,
}

impl<'a> Nearby<'a> {
    /// Those with this role's name or tag or, if it is empty, everyone.
    pub fn select(&self, role: &str) -> Result<Selection, Refusal> {
        Ok(if role.is_empty() {
            Selection::ALL
        } else {
            Selection(Some(self.scenery.roles().matching(role)?))
        })
    }

    /// Those whose feet are within `radius` metres of `centre`, in ascending order.
    pub fn within_radius(&self, centre: Vec3, radius: f32, roles: &Selection) -> Result<Vec<Id>, Refusal> {
        check_points("position", &[centre])?;
        check_number("radius", radius, 0.0..=limits::DISTANCE)?;
        Ok(self.ids_where(Rect::around([centre.xz()]).grown(radius), roles, |feet, _| {
            feet.distance(centre) <= radius
        }))
    }

    /// Those whose body's axis meets the box between two corners, in ascending order.
    pub fn within_box(&self, corners: [Vec3; 2], roles: &Selection) -> Result<Vec<Id>, Refusal> {
        check_points("a corner of the box", &corners)?;
        let (area, low, high) = (
            Rect::around(corners.map(|it| it.xz())),
            corners[0].y.min(corners[1].y),
            corners[0].y.max(corners[1].y),
        );
        Ok(self.ids_where(area, roles, |feet, walker| {
            let height = self.roster.draw_records()[walker.row as usize].size.y;
            area.encloses(Rect::around([feet.xz()])) && feet.y <= high && feet.y + height >= low
        }))
    }

    /// Those who are on a crossing, in ascending order.
    pub fn on_passage(&self, passage: &Passage) -> Vec<Id> {
        let extent = Extent::new(passage, Vec3::ZERO);
        self.ids_where(extent.bounds, &Selection::ALL, |feet, walker| extent.holds(feet, walker.is_on_link()))
    }

    /// Up to `count` people within `reach` metres of `point`, the nearest first.
    pub fn nearest(
        &self,
        point: Vec3,
        count: usize,
        reach: f32,
        roles: &Selection,
    ) -> Result<Vec<Id>, Refusal> {
        check_points("position", &[point])?;
        let (mut radius, mut found) = (STRETCH / 4.0, Vec::new());
        let reach = reach.min(4.0 * limits::DISTANCE);
        loop {
            radius = (2.0 * radius).min(reach);
            let area = Rect::around([point.xz()]).grown(radius);
            // Once the search covers all the ground, there is nothing to gain by steps.
            radius = if area.encloses(self.scenery.networks().bounds().moved(self.scenery.origin().xz())) {
                reach
            } else {
                radius
            };
            found.clear();
            self.visit_near(Rect::around([point.xz()]).grown(radius), roles, |id, feet, _| {
                found.extend(Some((feet.distance(point), id)).filter(|it| it.0 <= radius));
            });
            if found.len() >= count || radius >= reach {
                found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                return Ok(found.iter().take(count).map(|it| it.1).collect());
            }
        }
    }

    /// The first body on the line from `from` to `to`, and where it is met. Walls do not stop the line.
    pub fn first_on_ray(
        &self,
        from: Vec3,
        to: Vec3,
        roles: &Selection,
        excluded: &[Id],
    ) -> Result<Option<(Id, Vec3)>, Refusal> {
        check_points("an end of the ray", &[from, to])?;
        let (direction, length) = (to - from).normalize_and_length();
        let ground = self.scenery.networks().bounds().moved(self.scenery.origin().xz()).grown(2.0 * STRETCH);
        let (mut best, mut walked) = (None::<(f32, Id)>, 0.0);
        while walked < length && best.is_none_or(|(metres, _)| metres > walked) {
            let start = (from + direction * walked).xz();
            let outside = if self.scenery.is_started() {
                start.distance(start.clamp(ground.min, ground.max))
            } else {
                length
            };
            walked += STRETCH.max(outside).max(length / 4096.0);
            let area = Rect::around([start, (from + direction * walked.min(length)).xz()])
                .grown(self.roster.largest());
            self.visit_near(area, roles, |id, feet, walker| {
                let size = self.roster.draw_records()[walker.row as usize].size;
                let met = match walker.is_up() {
                    true => meets_cylinder(from - feet, direction, size.x / 2.0, size.y),
                    false => (-2..=2_i8)
                        .filter_map(|part| {
                            let middle = feet + lift(walker.heading * (0.19 * f32::from(part) * size.y), 0.0);
                            meets_cylinder(from - middle, direction, size.x / 2.0, 1.3 * size.z)
                        })
                        .reduce(f32::min),
                };
                let met = met.filter(|&metres| metres <= length && !excluded.contains(&id));
                best =
                    best.into_iter().chain(met.map(|metres| (metres, id))).min_by(|a, b| a.0.total_cmp(&b.0));
            });
        }
        Ok(best.map(|(metres, id)| (id, from + direction * metres)))
    }

    /// Those within `radius` metres of `point` who are up, face it and have nothing between, in ascending order.
    pub fn witnesses(&self, point: Vec3, radius: f32, roles: &Selection) -> Result<Vec<Id>, Refusal> {
        check_points("point", &[point])?;
        check_number("radius", radius, 0.0..=limits::DISTANCE)?;
        let sight = Sight::new(self.scenery, point, radius);
        Ok(self.ids_where(Rect::around([point.xz()]).grown(radius), roles, |feet, walker| {
            let heading = walker.at(self.time.ticks, 1.0).1;
            feet.distance(point) <= radius
                && walker.is_up()
                && (point - feet).xz().normalize_or(heading).dot(heading) >= FIELD_OF_VIEW
                && sight.reaches(walker, EYES * self.roster.draw_records()[walker.row as usize].size.y)
        }))
    }

    /// People a square metre within `radius` metres of `point`, on its floor.
    pub fn density(&self, point: Vec3, radius: f32, roles: &Selection) -> Result<f32, Refusal> {
        check_points("position", &[point])?;
        check_number("radius", radius, 0.1..=limits::DISTANCE)?;
        let mut count = 0_u32;
        self.visit_near(Rect::around([point.xz()]).grown(radius), roles, |_, feet, _| {
            count +=
                u32::from(feet.xz().distance(point.xz()) <= radius && (feet.y - point.y).abs() < SAME_FLOOR);
        });
        Ok(count as f32 / (std::f32::consts::PI * radius * radius))
    }

    pub(crate) fn ids_where(
        &self,
        area: Rect,
        roles: &Selection,
        holds: impl Fn(Vec3, &Walker) -> bool,
    ) -> Vec<Id> {
        let mut ids = Vec::new();
        self.visit_near(area, roles, |id, feet, walker| ids.extend(holds(feet, walker).then_some(id)));
        ids.sort_unstable();
        ids
    }

    /// Calls `visit` once with the id and the global feet of everyone alive in the global `area`.
    fn visit_near(&self, area: Rect, roles: &Selection, mut visit: impl FnMut(Id, Vec3, &Walker)) {
        self.visit_all_near(area, |_, feet, walker| {
            let drawn = &self.roster.draw_records()[walker.row as usize];
            if walker.is_alive() && roles.0.as_ref().is_none_or(|rows| rows.contains(&drawn.role)) {
                visit(drawn.id, feet, walker);
            }
        });
    }

    /// The same with their slot, and with the dead.
    pub(crate) fn visit_all_near(&self, area: Rect, mut visit: impl FnMut(usize, Vec3, &'a Walker)) {
        let (roster, origin) = (self.roster, self.scenery.origin());
        let mut offer = |slot: usize| {
            let walker = &roster.walkers()[slot];
            let feet = walker.at(self.time.ticks, 1.0).0 + origin;
            if !walker.is_gone && area.encloses(Rect::around([feet.xz()])) {
                visit(slot, feet, walker);
            }
        };
        if !self.scenery.is_started() {
            return (0..roster.walkers().len()).for_each(offer);
        }
        let stale = self.stepper.sorting().slack() * self.time.last_tick;
        let near = area.moved(-origin.xz()).grown(LEEWAY + roster.top_speed() * stale);
        self.stepper.sorting().grid().visit_cells(near, |slot, _| {
            if !roster.walkers()[slot].is_off_grid() {
                offer(slot);
            }
        });
        roster.visit_off_grid(near, offer);
    }
}

/// Metres along the unit vector `direction` from `start` to an upright cylinder that stands on the origin.
fn meets_cylinder(start: Vec3, direction: Vec3, radius: f32, height: f32) -> Option<f32> {
    let everywhere = |holds: bool| holds.then_some([f32::MIN, f32::MAX]);
    let (along, level): (Vec2, f32) = direction.xz().normalize_and_length();
    let round = if level < 1e-6 {
        everywhere(start.xz().length() <= radius)?
    } else {
        let half = Some(radius * radius - along.perp_dot(start.xz()).powi(2)).filter(|&it| it >= 0.0)?.sqrt();
        [-half, half].map(|end| (end - along.dot(start.xz())) / level)
    };
    let upright = if direction.y.abs() < 1e-6 {
        everywhere((0.0..=height).contains(&start.y))?
    } else {
        let [a, b] = [0.0, height].map(|end| (end - start.y) / direction.y);
        [a.min(b), a.max(b)]
    };
    Some(round[0].max(upright[0]).max(0.0)).filter(|&entry| entry <= round[1].min(upright[1]))
}
