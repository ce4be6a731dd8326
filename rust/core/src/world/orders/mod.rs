//! Orders. Each skips the ids of those who have gone.

pub mod alarms;
pub mod grouping;
pub mod puppetry;

use glam::{Vec3, Vec3Swizzles};

use crate::ground::{Ground, Spot};
use crate::limits;
use crate::minds::{Errand, Stage, Task, Visit};
use crate::motion::{Intent, Legs};
use crate::routes::Progress;
use crate::save::records::{self, Footing, Pending};
use crate::world::refusal::{check_number, check_points};
use crate::world::{Event, Id, Refusal, World};

/// Metres from a target, for each of those who are sent to one of their own.
const OWN_RADIUS: f32 = 0.5;
/// Metres beyond the radius within which ground stands for a target that is off it.
pub(crate) const OFF_GROUND: f32 = 2.0;
/// The same for a target on ground that cannot be reached, such as a table.
const OUT_OF_REACH: f32 = 1.0;
/// An order that comes again within this many seconds is the same order.
const REPEAT: f64 = 1.5;

/// Metres a second that a shove gives at the most, and the seconds for which a hard one stops someone.
const HARDEST_SHOVE: f32 = 12.0;
const DAZED: f32 = 0.4;

/// One that waits for the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EarlyOrder {
    Send(Target),
    Visit(u64),
}

/// Where someone is sent, in global coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub point: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sending {
    New,
    Repeated,
    /// There is no way just now.
    PutOff,
}

/// The last target that was looked up: for which ground and piece, and what was found.
pub(crate) type Lookup = Option<((u32, u32), Option<Spot>)>;

impl World {
    /// They walk to within `radius` metres of `target`, and hold. Someone with no way there goes
    /// on with what they were doing.
    pub fn send(&mut self, ids: &[Id], target: Vec3, radius: f32) -> Result<(), Refusal> {
        check_points("target", &[target])?;
        check_number("radius", radius, 0.0..=limits::DISTANCE)?;
        self.send_together(ids, Target { point: target, radius });
        Ok(())
    }

    pub fn send_each(&mut self, ids: &[Id], targets: &[Vec3]) -> Result<(), Refusal> {
        if ids.len() != targets.len() {
            return Err(Refusal::UnequalLengths { ids: ids.len(), targets: targets.len() });
        }
        check_points("a target", targets)?;
        self.part_from_leaders(ids);
        for (&id, &point) in ids.iter().zip(targets) {
            self.send_together(&[id], Target { point, radius: OWN_RADIUS });
        }
        Ok(())
    }

    /// They visit the place with this key, whatever their interests and its hours, and are free again after.
    pub fn visit(&mut self, ids: &[Id], key: u64) -> Result<(), Refusal> {
        let place = self.places.iter().find(|place| place.key == key).ok_or(Refusal::UnknownPlace)?;
        if ids.iter().any(|&id| self.away.get(id).is_some()) {
            let zone =
                self.away.number_of(records::Zone { name: place.name.clone(), position: place.position });
            self.away.edit(ids, |person| person.pending = Some(Pending::Visit(zone)));
        }
        let site = self.sites.find(key);
        self.for_each(ids, |world, row| {
            let (id, held) = (world.roster.rows[row].who.id, world.roster.rows[row].mind.task);
            world.early_orders.remove(&id);
            match site {
                None if !world.is_started() => _ = world.early_orders.insert(id, EarlyOrder::Visit(key)),
                None => world.events.push(Event::OrderFailed(id)),
                Some(site) => match held.visit().filter(|visit| visit.site == site) {
                    Some(visit) if visit.is_staying() => {
                        world.assign(row, Task::Visit(Visit { is_bidden: true, is_escort: false, ..visit }))
                    }
                    Some(visit) if visit.is_bidden => {}
                    _ => world.command(row, Task::Visit(Visit::bidden(site, Stage::Approaching))),
                },
            }
        });
        Ok(())
    }

    /// Gives them a shove of `impulse` newton seconds each, from which they recover.
    pub fn push(&mut self, ids: &[Id], impulse: Vec3) -> Result<(), Refusal> {
        check_points("impulse", &[impulse])?;
        self.for_each(ids, |world, row| {
            if !world.is_started()
                || world.roster.walker(row).is_aloft()
                || world.roster.walker(row).is_on_link()
            {
                return;
            }
            let (weight, now) = (world.roster.rows[row].who.body.weight, world.ticks);
            let walker = world.roster.walker_mut(row);
            walker.cut_step_short(&world.networks.terrain, &world.networks.grounds, now);
            let velocity =
                (walker.course * walker.speed + impulse.xz() / weight).clamp_length_max(HARDEST_SHOVE);
            (walker.course, walker.speed) = velocity.normalize_and_length();
            let (metres, seconds) = Legs::stopping(walker.speed);
            let aim = walker.spot.at + walker.course * metres;
            walker.intent = Intent { aim, speed: walker.intent.speed, ..Intent::default() };
            (walker.until_thought, walker.is_at_ease) =
                (seconds + DAZED * (impulse.length() / weight).min(1.0), false);
            world.roster.top_speed = world.roster.top_speed.max(velocity.length());
        });
        Ok(())
    }

    /// They stand where they are, stepping aside for others and back.
    pub fn hold(&mut self, ids: &[Id]) {
        self.away.assign(ids, |person| records::Task::Hold { home: person.foothold().xz(), reached: None });
        self.for_each(ids, |world, row| {
            world.early_orders.remove(&world.roster.rows[row].who.id);
            if !matches!(world.roster.rows[row].mind.task, Task::Hold(_)) {
                world.command(row, Task::hold(world.roster.walker(row).resting_point(), None));
            }
        });
    }

    /// They drop their orders, and go back to their own life.
    pub fn release(&mut self, ids: &[Id]) {
        self.away.assign(ids, |person| if person.has_order() { records::Task::Wander } else { person.task });
        self.away.edit(ids, |person| person.looks_at = None);
        self.for_each(ids, |world, row| {
            world.early_orders.remove(&world.roster.rows[row].who.id);
            let mind = &mut world.roster.rows[row].mind;
            mind.looks_at = None;
            if mind.task.behaviour().is_order() {
                world.set_free(row);
            }
        });
    }

    /// They walk at `factor` times their preferred speed.
    pub fn set_pace(&mut self, ids: &[Id], factor: f32) -> Result<(), Refusal> {
        check_number("factor", factor, limits::PACE)?;
        self.away.edit(ids, |person| person.pace = factor);
        self.for_each(ids, |world, row| {
            if std::mem::replace(&mut world.roster.rows[row].mind.pace, factor) != factor {
                world.roster.walker_mut(row).until_thought = 0.0;
            }
        });
        Ok(())
    }

    /// They turn towards `point` whenever they stand, until they are released.
    pub fn face(&mut self, ids: &[Id], point: Vec3) -> Result<(), Refusal> {
        check_points("point", &[point])?;
        self.away.edit(ids, |person| person.looks_at = Some(point.xz()));
        self.for_each(ids, |world, row| {
            let is_news = world.roster.rows[row].mind.looks_at.replace(point.xz()) != Some(point.xz());
            let walker = world.roster.walker_mut(row);
            if is_news && walker.is_standing() {
                walker.until_thought = 0.0;
            }
        });
        Ok(())
    }

    /// Puts someone on the ground nearest to `position`. Their task goes on from there.
    pub fn teleport(&mut self, id: Id, position: Vec3) -> Result<(), Refusal> {
        check_points("position", &[position])?;
        self.away.edit(&[id], |person| {
            (person.position, person.footing) = (position, Footing::Ground);
            if let records::Task::Hold { .. } = person.task {
                person.task = records::Task::Hold { home: position.xz(), reached: None };
            }
        });
        self.recall(id);
        self.for_each(&[id], |world, row| {
            world.put_down(row, position);
            let at = world.roster.walker(row).spot.at;
            match world.roster.rows[row].mind.task {
                Task::Hold(_) => world.command(row, Task::hold(at, None)),
                Task::Visit(visit @ Visit { stage: Stage::Waiting(_) | Stage::Entering, .. }) => {
                    world.command(row, Task::Visit(Visit { stage: Stage::Approaching, ..visit }));
                }
                _ => {}
            }
        });
        Ok(())
    }

    /// Carries out the orders that have waited for the ground, or reports that they cannot be.
    pub(crate) fn take_early_orders(&mut self) {
        let (mut lookup, mut last) = (None, None);
        for (id, order) in std::mem::take(&mut self.early_orders) {
            match order {
                EarlyOrder::Send(target) => {
                    lookup = lookup.filter(|_| last == Some((target.point, target.radius)));
                    last = Some((target.point, target.radius));
                    self.for_each(&[id], |world, row| _ = world.send_one(row, target, &mut lookup));
                }
                EarlyOrder::Visit(key) if self.visit(&[id], key).is_ok() => {}
                EarlyOrder::Visit(_) => self.events.push(Event::OrderFailed(id)),
            }
        }
        self.events.extend(std::mem::take(&mut self.early_orders).into_keys().map(Event::OrderFailed));
    }

    /// Whether one of a sample of `positions` lies well off the ground of a started crowd.
    pub fn is_off_ground(&self, positions: &[Vec3]) -> bool {
        const FEW: usize = 16;
        let is_on = |point: Vec3| {
            self.networks.grounds.iter().any(|it| it.nearest_within(point, OUT_OF_REACH, |_| true).is_some())
        };
        let mut some = positions
            .iter()
            .step_by(positions.len().div_ceil(FEW).max(1))
            .filter(|&&it| limits::is_in_range(it));
        self.is_started()
            && (self.renewal.has_no_ground || some.any(|&it| !is_on(it - self.networks.terrain.origin)))
    }

    pub(crate) fn for_each(&mut self, ids: &[Id], mut act: impl FnMut(&mut Self, usize)) {
        for &id in ids {
            if let Some(row) = self.roster.find(id) {
                act(self, row);
            }
        }
    }

    pub(crate) fn set_free(&mut self, row: usize) {
        self.command(row, Task::wander(self.roster.walker(row).heading, self.now));
    }

    /// Stands someone on the part of their role's ground that is nearest to the global `position`.
    pub(crate) fn put_down(&mut self, row: usize, position: Vec3) {
        self.roster.rows[row].mind.progress = Progress::default();
        match self.networks.of_role.get(self.roster.rows[row].who.role as usize) {
            Some(&(ground, _)) => {
                let spot =
                    self.networks.grounds[ground as usize].nearest(position - self.networks.terrain.origin);
                self.put_on(row, ground, spot);
            }
            None => self.roster.walker_mut(row).place(0, Spot::default(), position),
        }
    }

    pub(crate) fn put_on(&mut self, row: usize, ground: u32, spot: Spot) {
        let position = self.networks.terrain.footing(self.networks.grounds[ground as usize].point(spot));
        let walker = self.roster.walker_mut(row);
        walker.place(ground, spot, position);
        (walker.span, walker.due) = (1, self.ticks);
        if !std::mem::replace(&mut walker.is_stray, true) {
            self.roster.strays.push(self.roster.slot(row) as u32);
        }
    }

    pub(crate) fn send_one(&mut self, row: usize, target: Target, lookup: &mut Lookup) -> Sending {
        let (walker, record) = (self.roster.walker(row), &self.roster.rows[row]);
        let (id, task) = (record.who.id, record.mind.task);
        let Some(ground) = self.networks.grounds.get(walker.ground as usize) else {
            self.early_orders.insert(id, EarlyOrder::Send(target));
            return Sending::New;
        };
        let key = (walker.ground, ground.piece_at(walker.spot));
        let local = Target { point: target.point - self.networks.terrain.origin, ..target };
        let found =
            lookup.filter(|known| known.0 == key).unwrap_or_else(|| (key, spot_for(ground, key.1, local)));
        let Some(spot) = lookup.insert(found).1 else {
            // The level may have just gained the way there.
            self.early_orders.insert(id, EarlyOrder::Send(target));
            return Sending::PutOff;
        };
        self.early_orders.remove(&id);
        let errand = Errand { target: spot, radius: target.radius, given_at: self.now };
        match (task, task.errand().filter(|held| (held.target, held.radius) == (spot, target.radius))) {
            (Task::Hold(hold), Some(held)) => {
                self.events.extend((self.now > held.given_at + REPEAT).then_some(Event::Arrived(id)));
                self.assign(row, Task::hold(hold.home, Some(errand)));
            }
            (_, Some(_)) => self.assign(row, Task::Go(errand)),
            (_, None) => {
                self.command(row, Task::Go(errand));
                return Sending::New;
            }
        }
        Sending::Repeated
    }
}

/// The ground that stands for `target` to someone on `piece`, if they have a way there.
fn spot_for(ground: &Ground, piece: u32, target: Target) -> Option<Spot> {
    let nearest = ground.nearest(target.point);
    if ground.leads(piece, ground.piece_at(nearest)) {
        return (nearest.at.distance(target.point.xz()) <= target.radius + OFF_GROUND).then_some(nearest);
    }
    ground.nearest_within(target.point, target.radius + OUT_OF_REACH, |other| ground.leads(piece, other))
}
