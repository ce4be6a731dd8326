//! People by their ids. Those who are away count.

use glam::{Vec3, Vec3Swizzles};

use crate::agents::{Body, Personality, Ride, Role, Walker};
use crate::base::plan::lift;
use crate::base::{GroupId, Id, limits};
use crate::behavior::{Prey, Record, Task, Visit};
use crate::crowd::{Crowd, admit, sending};
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot};
use crate::orders::Outcome;
use crate::orders::{Destination, OrderStatus};
use crate::save::records;
use crate::scenery::Scenery;

#[derive(Clone, Copy)]
pub struct People<'a> {
    pub(super) crowd: &'a Crowd,
    pub(super) scenery: &'a Scenery,
}

/// All that is known of one person.
#[derive(Clone, Copy, Debug)]
pub struct Person<'a> {
    pub role: &'a Role,
    pub body: Body,
    pub personality: Personality,
    pub position: Vec3,
    pub velocity: Vec3,
    pub heading: Vec3,
    /// The name of what they do, such as `wandering`.
    pub state: &'static str,
    /// The key of the place where they are staying.
    pub place: Option<u64>,
    pub group: Option<GroupId>,
}

impl<'a> People<'a> {
    #[inline]
    pub fn count(self) -> usize {
        self.crowd.count()
    }

    /// How many of the living are of the population, and not spawned.
    pub fn residents(self) -> usize {
        let present = self.crowd.roster.records().iter().map(|it| (it.who.id, it.who.is_resident));
        let all = present.chain(self.crowd.away.people().map(|it| (it.id, it.is_resident)));
        all.filter(|&(id, is_resident)| is_resident && !self.crowd.falls.is_dead(id)).count()
    }

    /// The same or, in an open world, how many were asked for.
    pub fn population(self) -> usize {
        self.crowd
            .population
            .filter(|_| self.crowd.open_world.radius > 0.0)
            .unwrap_or_else(|| self.residents())
    }

    pub fn indoors(self) -> usize {
        self.crowd.away.indoors()
    }

    /// The id that the next person will get.
    pub fn next_id(self) -> Id {
        self.crowd.roster.next_id()
    }

    /// In ascending order.
    pub fn ids(self) -> Vec<Id> {
        let present = self.crowd.roster.draw_records().iter().map(|it| it.id);
        let mut ids: Vec<_> = present.chain(self.crowd.away.people().map(|it| it.id)).collect();
        ids.sort_unstable();
        ids
    }

    pub fn has(self, id: Id) -> bool {
        self.crowd.has(id)
    }

    /// Whether they wait for their ground to come back, or are indoors.
    pub fn is_away(self, id: Id) -> bool {
        self.crowd.away.get(id).is_some()
    }

    pub fn get(self, id: Id) -> Option<Person<'a>> {
        let (who, place, group) = match self.crowd.roster.find(id) {
            Some(row) => {
                let Record { who, mind } = &self.crowd.roster[row];
                let place = mind.task.stays_at().map(|site| self.scenery.sites()[site].place.key);
                (*who, place, self.crowd.group_of(row).map(|it| it.id))
            }
            None => self
                .crowd
                .away
                .get(id)
                .map(|it| (admit::identity(it), self.crowd.door_of(it), it.company.map(|it| it.group)))?,
        };
        Some(Person {
            role: self.scenery.roles().row(who.role),
            body: who.body,
            personality: who.personality,
            position: self.position(id)?,
            velocity: self.velocity(id)?,
            heading: self.heading(id)?,
            state: self.state(id)?,
            place,
            group,
        })
    }

    pub fn role(self, id: Id) -> Option<&'a Role> {
        let present = self.crowd.roster.find(id).map(|row| self.crowd.roster.draw_records()[row].role);
        Some(self.scenery.roles().row(present.or_else(|| Some(self.crowd.away.get(id)?.role))?))
    }

    /// See [`Person::state`].
    pub fn state(self, id: Id) -> Option<&'static str> {
        let word = |person: &records::Person| match person.stay {
            _ if self.crowd.falls.is_dead(id) => "dead",
            Some(_) => "inside",
            None => "away",
        };
        let away = || self.crowd.away.get(id).map(word);
        self.crowd.roster.find(id).map(|row| self.state_in(row)).or_else(away)
    }

    pub(crate) fn state_in(self, row: usize) -> &'static str {
        let (Record { who, mind }, walker) = (&self.crowd.roster[row], self.crowd.roster.walker(row));
        let awaits = |visit: Visit| {
            visit.awaits_it_at(
                &self.scenery.sites()[visit.site],
                &self.crowd.attendance[visit.site],
                walker.at(self.crowd.time.ticks, 1.0).0.xz(),
            )
        };
        if let Some(told) = self.crowd.mirrored(who.id) {
            return told.conduct.state();
        }
        match mind.task.visit() {
            _ if !walker.is_alive() => "dead",
            _ if !walker.is_up() => "fallen",
            _ if walker.ride == Ride::Carrier => "riding",
            _ if self.crowd.orders.pending(who.id).is_some() => "sent",
            Some(visit) if awaits(visit) => "waiting",
            _ => mind.state(),
        }
    }

    pub fn position(self, id: Id) -> Option<Vec3> {
        let present =
            self.walker(id).map(|walker| walker.at(self.crowd.time.ticks, 1.0).0 + self.scenery.origin());
        present.or_else(|| Some(self.crowd.away.get(id)?.position))
    }

    /// Metres a second over the last tick.
    pub fn velocity(self, id: Id) -> Option<Vec3> {
        let present = self.walker(id).map(|walker| walker.velocity(self.crowd.time.last_tick));
        present.or_else(|| Some(self.crowd.away.get(id)?.velocity))
    }

    /// The level unit vector that they face along.
    pub fn heading(self, id: Id) -> Option<Vec3> {
        let present = self.walker(id).map(|walker| walker.at(self.crowd.time.ticks, 1.0).1);
        present.or_else(|| Some(self.crowd.away.get(id)?.heading)).map(|heading| lift(heading, 0.0))
    }

    /// On a replica, the value of this key that the server shares.
    pub fn shared_value(self, id: Id, key: &str) -> Option<Vec<crate::wire::Value>> {
        self.crowd.mirrored(id)?.values.as_ref()?.get(key)
    }

    /// How their latest order stands.
    pub fn order(self, id: Id) -> OrderStatus {
        match self.crowd.away.get(id).and_then(|it| it.pending) {
            Some(_) => OrderStatus::Active,
            None => self.crowd.orders.status(id),
        }
    }

    /// Whether they are in the simulation, and have no order and no visit in hand.
    pub fn is_free(self, id: Id) -> bool {
        self.task(id).is_some_and(|task| task.behaviour().is_free())
            && self.crowd.orders.pending(id).is_none()
    }

    /// Whether they are in the crowd, and not dead.
    pub fn is_alive(self, id: Id) -> bool {
        self.has(id) && !self.crowd.falls.is_dead(id)
    }

    /// Whether they are dead or have fallen.
    pub fn is_down(self, id: Id) -> bool {
        self.crowd.falls.get(id).is_some()
    }

    pub fn down_count(self) -> usize {
        self.crowd.falls.count()
    }

    pub fn is_taken_over(self, id: Id) -> bool {
        matches!(self.task(id), Some(Task::TakenOver(_)))
            || self.crowd.mirrored(id).is_some_and(|it| it.conduct.state() == "taken_over")
            || self.crowd.away.get(id).is_some_and(|it| it.task == records::Task::TakenOver)
    }

    /// The key of the place that they are heading for, waiting at or staying in.
    pub fn goal(self, id: Id) -> Option<u64> {
        Some(self.scenery.sites()[self.task(id)?.visit()?.site].place.key)
    }

    /// The person of the station with this key.
    pub fn keeper(self, key: u64) -> Option<Id> {
        self.crowd.keepers.of(key).filter(|&id| self.has(id))
    }

    /// Whether sending them to within `radius` metres of `point` would find a way. Only once started.
    pub fn can_reach(self, id: Id, point: Vec3, radius: f32) -> bool {
        self.walker(id).filter(|_| self.scenery.is_started() && limits::is_in_range(point)).is_some_and(
            |walker| {
                sending::spot_for(self.scenery, walker, Destination { point, radius }, &mut None).is_some()
            },
        )
    }

    /// Why they do not walk, in a few words. None if they do.
    pub fn why_standing(self, id: Id) -> Option<&'static str> {
        /// Metres a second, and seconds of being held up, that count as standing.
        const STILL: f32 = 0.2;
        const HELD_UP: f32 = 0.5;
        let Some(row) = self.crowd.roster.find(id) else {
            return self
                .crowd
                .away
                .get(id)
                .map(|it| if it.stay.is_some() { "indoors" } else { "their ground is away" });
        };
        let (mind, walker) = (&self.crowd.roster[row].mind, self.crowd.roster.walker(row));
        let reason = match (mind.task, self.order(id)) {
            _ if !walker.is_alive() => "dead",
            _ if !walker.is_up() => "knocked down",
            _ if walker.rides() || self.crowd.transit.passenger(id).is_some() => "taking a ride",
            _ if mind.awaits_ride => "waiting for a link or a carrier",
            _ if self.crowd.orders.pending(id).is_some() => "waiting for the ground",
            _ if mind.is_at_kerb => "waiting at a closed crossing",
            _ if mind.passage.is_waiting => "letting others through a narrow way",
            _ if mind.pace == 0.0 => "their pace is 0",
            _ if walker.is_queueing() => "queueing",
            _ if walker.stalled > HELD_UP => "held up",
            (Task::Hold(_), OrderStatus::Ended(Outcome::Unreachable)) => "no way fits their body",
            (Task::Hold(_), OrderStatus::Ended(Outcome::Stuck)) => "they were stuck, and gave up",
            (Task::Hold(_), OrderStatus::Ended(Outcome::Arrived)) => "they have arrived",
            (Task::Hold(_), _) => "told to hold",
            (Task::Duty(_), _) => "keeping their post",
            (Task::TakenOver(_), _) => "a script moves them",
            (Task::Visit(visit), _) if visit.is_staying() => "staying at a zone",
            _ if self.state_in(row) == "waiting" => "waiting for room in a zone",
            (Task::Accompany(_), _) => "keeping with their company",
            (Task::Follow(_), _) => "as near as they get to what they follow",
            (Task::Attack(_), _) if walker.intent.is_in_rank => "as near as they get to their prey",
            (Task::Attack(it), _) if it.target.is_none() && matches!(it.prey, Prey::Kind(_)) => {
                "nobody is left to hunt"
            }
            (Task::Alarmed(_), _) if mind.task.flight().is_none() => "answering an alarm",
            (Task::Alarmed(_), _) if mind.route.is_none() => "out of danger",
            _ if mind.route.is_some() && mind.progress.is_lost() => "waiting for a route",
            _ => "pausing",
        };
        (walker.speed < STILL).then_some(reason)
    }

    /// The corners that still lie ahead of them, and last where they are going. Empty if they are on no route.
    pub fn corners(self, id: Id) -> Vec<Vec3> {
        let Some((ground, spots)) = self.spots_ahead(id) else { return Vec::new() };
        spots.into_iter().map(|spot| self.global(ground.point(spot))).collect()
    }

    /// The same way from their feet, with a point wherever the ground bends.
    pub fn route(self, id: Id) -> Vec<Vec3> {
        let Some(((ground, spots), walker)) = self.spots_ahead(id).zip(self.walker(id)) else {
            return Vec::new();
        };
        let (mut points, mut from) = (Vec::new(), walker.spot);
        for to in spots {
            ground.walkable(Size::POINT).trace_through(from, to.at, |triangle, [entered, _]| {
                points.push(ground.point(Spot { at: from.at.lerp(to.at, entered), triangle }));
            });
            points.push(ground.point(to));
            from = to;
        }
        points.dedup();
        points.into_iter().map(|point| self.global(point)).collect()
    }

    /// The leader first, and those who are away last. Empty for a group that has ended.
    pub fn group_members(self, group: GroupId) -> Vec<Id> {
        let Crowd { groups, roster, away, .. } = self.crowd;
        let rows = groups.find(group).into_iter().flat_map(|group| &groups[group].members);
        rows.map(|&row| roster[row as usize].who.id).chain(away.members(group)).collect()
    }

    /// The key of each thing that anyone follows, with the number that it has in a save. After a load a key is 0.
    pub fn followed(self) -> impl Iterator<Item = (u32, u64)> {
        self.crowd.targets.followed(&self.crowd.away)
    }

    /// Members of a formation, and those who walk beside someone, are on the route of their head.
    fn spots_ahead(self, id: Id) -> Option<(&'a Ground, Vec<Spot>)> {
        let row = self.crowd.roster.find(id).filter(|_| self.scenery.is_started())?;
        let row = match (self.crowd.roster[row].mind.task, self.crowd.roster[row].mind.membership) {
            (Task::Accompany(own), Some(it)) => {
                *self.crowd.groups[it.group].members.get(usize::from(own.head))? as usize
            }
            _ => row,
        };
        let (mind, walker) = (&self.crowd.roster[row].mind, self.crowd.roster.walker(row));
        let has_arrived = mind.task.stays_at().is_some() || matches!(mind.task, Task::Hold(_));
        let route = mind
            .route
            .filter(|_| !has_arrived && self.walker(id).is_some_and(|own| own.ground == walker.ground))?;
        let ground = self.scenery.ground(walker.ground);
        Some((
            ground,
            self.crowd.routing.all()[walker.ground as usize].ahead(ground, route, mind.progress).collect(),
        ))
    }

    fn global(self, point: Vec3) -> Vec3 {
        self.scenery.networks().terrain().footing(point) + self.scenery.origin()
    }

    fn task(self, id: Id) -> Option<Task> {
        self.crowd.roster.find(id).map(|row| self.crowd.roster[row].mind.task)
    }

    fn walker(self, id: Id) -> Option<&'a Walker> {
        self.crowd.roster.find(id).map(|row| self.crowd.roster.walker(row))
    }
}
