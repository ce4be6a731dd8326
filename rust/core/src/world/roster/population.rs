//! Adding and removing people.

use glam::{Vec2, Vec3};
use rand::RngExt;
use rustc_hash::FxHashSet;

use crate::groups::Matchmaker;
use crate::limits;
use crate::memory::{self, OutOfMemory};
use crate::minds::{Identity, Mind, Record, THOUGHT_INTERVAL, Task, Thought};
use crate::motion::{Steering, Walker};
use crate::people::quota::{self, Resident};
use crate::people::{Body, Companionship, Personality, Traits, unknown_role};
use crate::random::{self, Purpose, Random};
use crate::world::refusal::{check_number, check_points};
use crate::world::roster::starts::Starts;
use crate::world::{Event, Id, Refusal, World};

/// The usual share of the population that walks in company. In streets it is 22–70% (ETH and UCY recordings).
pub const COMPANY_SHARE: f32 = 0.4;
/// People among whom companions are sought. They then lie near each other in memory.
pub(crate) const ACQUAINTANCES: usize = 512;
/// Routes that are kept ready for so many people, and besides.
const PEOPLE_PER_DETOUR: usize = 8;
const DETOURS: usize = 64;
/// The large arrays, and an allowance for the small ones, for routes, clusters and events, and for drawing.
pub(crate) const BYTES_PER_PERSON: usize =
    size_of::<Record>() + 2 * size_of::<Walker>() + size_of::<Thought>() + 800;

impl World {
    /// It counts for those who are placed from now on.
    pub fn set_company_share(&mut self, share: f32) -> Result<(), Refusal> {
        check_number("company_share", share, 0.0..=1.0)?;
        self.company_share = share;
        Ok(())
    }

    /// Adds a person, free to wander, on the ground nearest to each of `positions`. `role` is a
    /// role's name or a tag; among several roles with that tag, the shares decide.
    pub fn spawn(&mut self, role: &str, positions: &[Vec3], traits: Traits) -> Result<Vec<Id>, Refusal> {
        let roles = self.roles_matching(role)?;
        check_points("a position", positions)?;
        for (name, value, limits) in [
            ("age", traits.age, limits::AGE),
            ("height", traits.height, limits::HEIGHT),
            ("weight", traits.weight, limits::WEIGHT),
            ("preferred_speed", traits.preferred_speed, limits::SPEED),
        ] {
            value.map_or(Ok(()), |value| check_number(name, value, limits))?;
        }
        for (name, value) in Personality::NAMES.into_iter().zip(traits.personality) {
            value.map_or(Ok(()), |value| check_number(name, value, 0.0..=1.0))?;
        }
        self.make_room(positions.len())?;
        let spawn_one = |&position: &Vec3| {
            let row = self.add(self.draw_role(&roles), traits, false);
            self.put_down(row, position);
            self.roster.rows[row].who.id
        };
        Ok(positions.iter().map(spawn_one).collect())
    }

    /// The rows of the roles with this name or tag.
    pub(crate) fn roles_matching(&self, word: &str) -> Result<Vec<u32>, Refusal> {
        let unknown = || Refusal::UnknownRole(unknown_role(self.roles.present(), word).unwrap_or_default());
        Some(self.roles.matching(word)).filter(|rows| !rows.is_empty()).ok_or_else(unknown)
    }

    pub fn despawn(&mut self, ids: &[Id]) {
        for &id in ids {
            match self.roster.find(id) {
                Some(row) => self.take_out(row),
                None if self.away.remove(id).is_some() => {}
                None => continue,
            }
            self.events.push(Event::Removed(id));
        }
    }

    /// Takes someone out of the simulation, and frees all that they hold.
    pub(crate) fn take_out(&mut self, row: usize) {
        self.early_orders.remove(&self.roster.rows[row].who.id);
        self.leave_group(row);
        self.assign(row, Task::hold(Vec2::ZERO, None));
        self.roster.remove(row);
        if let Some(moved) = self.roster.rows.get(row).and_then(|record| record.mind.membership) {
            self.groups[moved.group].members[usize::from(moved.rank)] = row as u32;
        }
    }

    /// Adds or removes people until there are `count`, split by the roles' shares. Those who were
    /// spawned are not counted and not removed.
    pub fn set_population(&mut self, count: usize) -> Result<(), Refusal> {
        self.set_population_sparing(count, &[])
    }

    /// The same. Those who have an order, and the `spared`, go only when nobody else is left.
    pub fn set_population_sparing(&mut self, count: usize, spared: &[Id]) -> Result<(), Refusal> {
        if !self.is_started() {
            return Err(Refusal::NotStarted);
        }
        let spared: FxHashSet<_> = spared.iter().copied().collect();
        let present = self.roster.rows.iter().filter(|it| it.who.is_resident).map(|Record { who, mind }| {
            let is_directed = mind.task.behaviour().is_order()
                || mind.membership.is_some_and(|it| self.groups[it.group].drill.is_some())
                || self.early_orders.contains_key(&who.id);
            (who.id, who.role, is_directed || mind.pace != 1.0 || mind.looks_at.is_some())
        });
        let away =
            self.away.people().filter(|it| it.is_resident).map(|it| (it.id, it.role, it.is_directed()));
        let resident =
            |(id, role, is_directed)| Resident { id, role, is_spared: is_directed || spared.contains(&id) };
        let residents: Vec<_> = present.chain(away).map(resident).collect();

        let split = self.roles.split(count).or((count == 0).then(Vec::new)).ok_or(Refusal::NoShares)?;
        let mut wanted = vec![0; self.roles.rows().len()];
        for (&role, count) in self.roles.present_rows().iter().zip(split) {
            wanted[role as usize] = count;
        }
        let (leaving, lacking) = quota::changes(residents, wanted);
        let coming: usize = lacking.iter().sum();
        if coming > 0 && self.renewal.has_no_ground {
            return Err(Refusal::NoGround);
        }
        self.make_room(coming.saturating_sub(leaving.len()))?;
        self.despawn(&leaving);
        self.settle_in(lacking);
        Ok(())
    }

    /// Places `lacking` more of each role. The roles take turns, so any run of ids is a fair sample.
    fn settle_in(&mut self, lacking: Vec<usize>) {
        let turns = |(role, count): (u32, usize)| {
            (0..count).map(move |nth| ((nth as f32 + 0.5) / count as f32, role))
        };
        let mut queue: Vec<_> = (0..).zip(lacking).flat_map(turns).collect();
        if queue.is_empty() {
            return;
        }
        queue.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut starts = Starts::new(&self.networks.grounds, &self.sites, &self.roster.walkers);
        let mut matchmaker = Matchmaker::new(self.company_share, self.next_random(Purpose::Company));
        for batch in queue.chunks(queue.len().div_ceil(queue.len().div_ceil(ACQUAINTANCES))) {
            let first = self.roster.count();
            for &(_, role) in batch {
                let mut random = self.next_random(Purpose::Start);
                let (row, ground) =
                    (self.add(role, Traits::default(), true), self.networks.of_role[role as usize].0);
                self.put_on(row, ground, starts.draw(&self.networks.grounds, ground, &mut random));
                self.roster.walker_mut(row).until_thought =
                    random::between(&mut random, 0.0, THOUGHT_INTERVAL);
            }
            self.find_company(first, &mut matchmaker);
            self.find_owners(first);
        }
    }

    /// Refuses past the limit or the memory, and reserves what ticks will need for `more` people.
    pub(crate) fn make_room(&mut self, more: usize) -> Result<(), Refusal> {
        let total = self.count().saturating_add(more);
        if total > limits::PEOPLE {
            return Err(Refusal::TooManyPeople(total));
        }
        if more > 0 && self.renewal.has_no_ground {
            return Err(Refusal::NoGround);
        }
        let slots = self.roster.walkers.len() + self.away.count() + more;
        if slots > self.room {
            self.reserve(slots.max(self.room + self.room / 2)).or_else(|_| self.reserve(slots))?;
        }
        let detours = DETOURS + self.sites.all().len() + total / PEOPLE_PER_DETOUR;
        self.networks.routes.iter_mut().for_each(|routes| routes.reserve(detours));
        self.events.reserve((2 * total).saturating_sub(self.events.len()));
        Ok(())
    }

    fn reserve(&mut self, people: usize) -> Result<(), OutOfMemory> {
        memory::check_room(people - self.room, BYTES_PER_PERSON)?;
        self.thoughts.clear();
        (self.roster.reserve(people))
            .and_then(|()| self.grid.reserve(people))
            .and_then(|()| memory::reserve(&mut self.thoughts, people))
            .and_then(|()| memory::reserve(&mut self.slots, 2 * people))
            .map_err(|_| OutOfMemory { bytes: (people - self.room) * BYTES_PER_PERSON })?;
        self.room = people;
        Ok(())
    }

    /// The stream of the next person to be added.
    fn next_random(&self, purpose: Purpose) -> Random {
        random::keyed(self.seed, self.roster.added, purpose, 0)
    }

    pub(crate) fn draw_role(&self, roles: &[u32]) -> u32 {
        let mut random = self.next_random(Purpose::Role);
        let share = |&role: &u32| self.roles.row(role).share;
        let mut left = random.random::<f32>() * roles.iter().map(share).sum::<f32>();
        let drawn = roles.iter().find(|role| {
            left -= share(role);
            left < 0.0
        });
        *drawn.unwrap_or_else(|| &roles[random.random_range(0..roles.len())])
    }

    /// Adds someone who is nowhere yet, and returns their row.
    pub(crate) fn add(&mut self, role: u32, traits: Traits, is_resident: bool) -> usize {
        let body = Body::draw(self.roles.row(role), traits, &mut self.next_random(Purpose::Body));
        let heading = random::direction(&mut self.next_random(Purpose::Heading));
        let ranges = self.roles.row(role).personality;
        let who = Identity {
            id: self.roster.next_id(),
            number: self.roster.added,
            role,
            body,
            personality: Personality::draw(
                ranges,
                traits.personality,
                &mut self.next_random(Purpose::Personality),
            ),
            is_resident,
            is_pet: self.roles.row(role).companionship == Companionship::Pet,
        };
        self.events.push(Event::Spawned(who.id));
        let record = Record { who, mind: Mind::new(Task::wander(heading, self.now)) };
        let row = self.roster.add(record, Vec3::ZERO, heading);
        self.give_steering(row);
        self.events.extend(self.is_scripted(row).then_some(Event::Undecided(who.id)));
        row
    }

    /// Makes someone steer as their role says.
    pub(crate) fn give_steering(&mut self, row: usize) {
        let who = self.roster.rows[row].who;
        let (role, walker) = (self.roles.row(who.role), self.roster.walker_mut(row));
        let draw = || random::keyed(self.seed, who.number, Purpose::Pushiness, 0).random::<f32>();
        (walker.steering, walker.kin) = (role.steering, who.role as u16);
        walker.is_pushy = role.steering == Steering::Elastic && draw() < role.pushy_share;
    }
}
