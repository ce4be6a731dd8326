//! Gives new people of the population their company, and pets their owners.

use glam::Vec2;

use crate::ground::Spot;
use crate::groups::{Candidate, Matchmaker};
use crate::minds::Record;
use crate::motion::{Steering, Walker};
use crate::people::Companionship;
use crate::world::World;
use crate::world::roster::population::ACQUAINTANCES;

/// Years from which someone keeps a pet.
const PET_OWNER: f32 = 15.0;
/// Metres between companions at their start.
const ARM_LENGTH: f32 = 0.8;

impl World {
    /// Makes companies of those from the row `first` on.
    pub(crate) fn find_company(&mut self, first: usize, matchmaker: &mut Matchmaker) {
        let candidates = (first..self.roster.count()).filter_map(|row| {
            let (who, ground) = (self.roster.rows[row].who, self.roster.walker(row).ground);
            let role = self.roles.row(who.role);
            let clique = if role.is_scripted { u64::from(who.role) + 1 } else { 0 };
            (role.companionship == Companionship::Social && role.steering != Steering::Flocking).then_some(
                Candidate {
                    row: row as u32,
                    age: who.body.age,
                    speed: who.body.preferred_speed,
                    keenness: who.personality.sociability,
                    circle: clique << 32 | u64::from(ground),
                },
            )
        });
        for company in matchmaker.pair_off(candidates.collect()) {
            company[1..].iter().for_each(|&row| self.join(company[0] as usize, row as usize));
        }
    }

    /// Gives each pet from the row `first` on a grown-up who walks alone or leads: the newest who has none.
    pub(crate) fn find_owners(&mut self, first: usize) {
        let mut owners = (0..self.roster.count()).rev();
        for pet in first..self.roster.count() {
            let could_own = |&row: &usize| {
                let Record { who, mind } = &self.roster.rows[row];
                let has_pet = |group: u32| {
                    self.groups[group].members.iter().any(|&it| self.roster.rows[it as usize].who.is_pet)
                };
                who.is_resident
                    && who.body.age >= PET_OWNER
                    && self.roles.row(who.role).companionship == Companionship::Social
                    && mind.membership.is_none_or(|it| {
                        it.rank == 0 && self.groups[it.group].drill.is_none() && !has_pet(it.group)
                    })
            };
            if self.roster.rows[pet].who.is_pet
                && let Some(owner) = owners.by_ref().take(4 * ACQUAINTANCES).find(could_own)
            {
                self.join(owner, pet);
            }
        }
    }

    /// Puts someone new beside `leader`, in their company.
    fn join(&mut self, leader: usize, row: usize) {
        let group = self.roster.rows[leader].mind.membership.map(|it| it.group).unwrap_or_else(|| {
            let group = self.groups.add();
            self.enrol(group, &[leader as u32]);
            group
        });
        let (&Walker { ground, spot, heading, .. }, rank) =
            (self.roster.walker(leader), self.groups[group].members.len());
        let (terrain, floor) = (&self.networks.terrain, &self.networks.grounds[ground as usize]);
        let sides = [Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X, Vec2::X].into_iter().cycle().skip(rank - 1).take(4);
        let traces = sides.map(|side| floor.trace(spot, spot.at + heading.rotate(side) * ARM_LENGTH).end);
        let room = |it: &Spot| floor.wall_distance(*it).min(0.2) * it.at.distance(spot.at);
        let beside = traces
            .reduce(|best, next| if room(&next) > 1.05 * room(&best) { next } else { best })
            .unwrap_or(spot);
        let position = floor.point(beside) + terrain.origin;
        if self.roster.walker(row).ground == ground {
            self.put_on(row, ground, beside)
        } else {
            self.put_down(row, position)
        }
        self.enrol(group, &[row as u32]);
        let (until_thought, walker) = (self.roster.walker(leader).until_thought, self.roster.walker_mut(row));
        (walker.heading, walker.previous_heading, walker.course, walker.until_thought) =
            (heading, heading, heading, until_thought);
    }
}
