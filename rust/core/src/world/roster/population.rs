//! Adding and removing people.

use std::cmp::Reverse;

use glam::{Vec2, Vec3};
use rand::RngExt;

use crate::groups::Matchmaker;
use crate::limits;
use crate::minds::{Identity, Mind, Record, THOUGHT_INTERVAL, Task};
use crate::motion::Steering;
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
        self.for_each(ids, |world, row| {
            let id = world.roster.rows[row].who.id;
            world.leave_group(row);
            world.assign(row, Task::hold(Vec2::ZERO, None));
            world.roster.remove(row);
            if let Some(moved) = world.roster.rows.get(row).and_then(|record| record.mind.membership) {
                world.groups[moved.group].members[usize::from(moved.rank)] = row as u32;
            }
            world.early_orders.remove(&id);
            world.events.push(Event::Removed(id));
        });
    }

    /// Adds or removes people until there are `count`, split by the roles' shares. Those who were
    /// spawned are not counted and not removed.
    pub fn set_population(&mut self, count: usize) -> Result<(), Refusal> {
        if !self.is_started() {
            return Err(Refusal::NotStarted);
        }
        let mut residents = vec![Vec::new(); self.roles.rows().len()];
        for record in self.roster.rows.iter().filter(|record| record.who.is_resident) {
            residents[record.who.role as usize].push(record.who.id);
        }
        self.make_room(count.saturating_sub(residents.iter().map(Vec::len).sum()))?;
        let split = self.roles.split(count).or((count == 0).then(Vec::new)).ok_or(Refusal::NoShares)?;
        let mut wanted = vec![0; residents.len()];
        for (&role, count) in self.roles.present_rows().iter().zip(split) {
            wanted[role as usize] = count;
        }
        for (ids, &wanted) in residents.iter_mut().zip(&wanted) {
            ids.sort_unstable_by_key(|&id| Reverse(id));
            self.despawn(&ids[..ids.len().saturating_sub(wanted)]);
        }
        self.settle_in(
            wanted.iter().zip(&residents).map(|(wanted, ids)| wanted.saturating_sub(ids.len())).collect(),
        );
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
            let first = self.count();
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

    /// Refuses past the limit, and reserves what ticks will need for `more` people.
    pub(crate) fn make_room(&mut self, more: usize) -> Result<(), Refusal> {
        let total = self.count().saturating_add(more);
        if total > limits::PEOPLE {
            return Err(Refusal::TooManyPeople(total));
        }
        if more > 0 && self.renewal.has_no_ground {
            return Err(Refusal::NoGround);
        }
        self.roster.reserve(more);
        let detours = DETOURS + self.sites.all().len() + total / PEOPLE_PER_DETOUR;
        self.networks.routes.iter_mut().for_each(|routes| routes.reserve(detours));
        self.slots.reserve(2 * total);
        self.thoughts.clear();
        self.thoughts.reserve(total);
        self.events.reserve((2 * total).saturating_sub(self.events.len()));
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
