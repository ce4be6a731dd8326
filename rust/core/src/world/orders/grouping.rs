//! Forming, merging and ending groups, and the orders that move one as a whole.

use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;

use crate::groups::{Drill, Formation, GroupId, Membership};
use crate::limits;
use crate::minds::{Accompany, Task};
use crate::save::records::{Company, Pending};
use crate::world::orders::{EarlyOrder, Sending, Target};
use crate::world::{Id, Refusal, World};

impl World {
    /// The first of `ids` leads, and goes on with what they were doing. All leave the groups that they were in.
    pub fn form_group(&mut self, ids: &[Id], formation: Formation) -> Result<GroupId, Refusal> {
        let mut seen = rustc_hash::FxHashSet::default();
        let rows = ids.iter().filter_map(|&id| self.roster.find(id)).filter(|&row| seen.insert(row));
        let rows: Vec<_> = rows.map(|row| row as u32).collect();
        match rows.len() {
            0 => return Err(Refusal::Nobody),
            count if count > limits::GROUP => return Err(Refusal::GroupTooLarge(count)),
            _ => rows.iter().rev().for_each(|&row| self.leave_group(row as usize)),
        }
        let group = self.groups.add();
        self.groups.set_drill(group, Drill::new(formation));
        self.enrol(group, &rows);
        Ok(self.groups[group].id)
    }

    /// The second joins the first, under its leader. If one has ended, the other is left as it is.
    pub fn merge_groups(&mut self, first: GroupId, second: GroupId) -> Result<Option<GroupId>, Refusal> {
        let (Some(kept), Some(ended)) = (self.groups.find(first), self.groups.find(second)) else {
            return Ok([first, second].into_iter().find(|&id| self.groups.find(id).is_some()));
        };
        let [old, new] = [kept, ended].map(|group| self.groups[group].members.len());
        if kept == ended {
            return Err(Refusal::SameGroup);
        } else if old + new > limits::GROUP {
            return Err(Refusal::GroupTooLarge(old + new));
        }
        let [own, theirs] = [kept, ended]
            .map(|group| self.groups[group].drill.as_ref().map(|it| it.formation).unwrap_or_default());
        let mut drill = Drill::new(if own == theirs { own } else { Formation::Square });
        drill.newcomers = (0..old + new).map(|rank| rank >= old).collect();
        self.edit_company_away(second, |company| Some(Company { group: first, ..company }));
        let joining = self.groups.remove(ended).members;
        let leader = self.groups[kept].members[0] as usize;
        if self.roster.rows[leader].mind.task.behaviour().is_free() {
            self.pass_order_on(joining[0] as usize, leader);
        }
        self.groups.set_drill(kept, drill);
        self.enrol(kept, &joining);
        Ok(Some(first))
    }

    /// The leader first, and those who are away last. Empty for a group that has ended.
    pub fn group_members(&self, group: GroupId) -> Vec<Id> {
        let rows = self.groups.find(group).into_iter().flat_map(|group| &self.groups[group].members);
        rows.map(|&row| self.roster.rows[row as usize].who.id).chain(self.away.members(group)).collect()
    }

    pub fn set_formation(&mut self, group: GroupId, formation: Formation) {
        self.edit_company_away(group, |company| {
            Some(Company { formation: Some((formation.number(), false)), ..company })
        });
        let Some(group) = self.groups.find(group) else { return };
        if self.groups[group].drill.as_ref().is_none_or(|drill| drill.formation != formation) {
            self.groups.set_drill(group, Drill::new(formation));
            self.enrol(group, &[]);
        }
    }

    /// Those who were sent along go on by themselves.
    pub fn disband_group(&mut self, group: GroupId) {
        self.edit_company_away(group, |_| None);
        self.end_group(group);
    }

    fn edit_company_away(&mut self, group: GroupId, change: impl Fn(Company) -> Option<Company>) {
        let members: Vec<_> = self.away.members(group).collect();
        self.away.edit(&members, |person| person.company = person.company.and_then(&change));
    }

    /// Those who are away still belong to it, and make it anew when they come back.
    fn end_group(&mut self, group: GroupId) {
        let Some(group) = self.groups.find(group) else { return };
        let members = self.groups.remove(group).members;
        for &row in &members {
            self.roster.rows[row as usize].mind.membership = None;
            if let Task::Accompany(Accompany { is_sent, .. }) = self.roster.rows[row as usize].mind.task
                && !(is_sent && self.pass_order_on(members[0] as usize, row as usize))
            {
                self.set_free(row as usize);
            }
        }
    }

    /// Adds `rows` to the group. They go on with what they were doing.
    pub(crate) fn add_members(&mut self, group: u32, rows: &[u32]) {
        self.groups[group].members.extend_from_slice(rows);
        self.groups[group].drill.iter_mut().for_each(|drill| drill.places.clear());
        self.renumber(group, 0);
        self.positions.reserve(self.groups[group].members.len());
    }

    /// Adds `rows` to the group, and has all but its leader fall in.
    pub(crate) fn enrol(&mut self, group: u32, rows: &[u32]) {
        self.add_members(group, rows);
        let leader = self.roster.rows[self.groups[group].members[0] as usize].mind.task;
        for rank in 1..self.groups[group].members.len() {
            let row = self.groups[group].members[rank] as usize;
            self.early_orders.remove(&self.roster.rows[row].who.id);
            match self.roster.rows[row].mind.task {
                Task::Accompany(_) | Task::Flee(_) | Task::Driven(_) => {}
                task => self.fall_in(row, matches!((task, leader), (Task::Go(_), Task::Go(_)))),
            }
        }
    }

    fn fall_in(&mut self, row: usize, is_sent: bool) {
        self.command(row, Task::Accompany(Accompany { is_sent, ..Accompany::default() }));
    }

    /// Tells the members from `first` on their ranks, and has all agree on a pace.
    fn renumber(&mut self, group: u32, first: usize) {
        let (rows, members) = (&mut self.roster.rows, self.groups[group].members.clone());
        for (rank, &row) in members.iter().enumerate().skip(first) {
            rows[row as usize].mind.membership = Some(Membership { group, rank: rank as u16 });
        }
        let people = members.iter().map(|&row| &rows[row as usize].who);
        self.groups[group].agree_on_pace(
            people
                .filter(|who| !who.is_pet || who.id == rows[members[0] as usize].who.id)
                .map(|who| who.body.preferred_speed),
        );
    }

    /// The next in line takes over from a leader. A company ends with its last but one, and a script's group
    /// with its last.
    pub(crate) fn leave_group(&mut self, row: usize) {
        let Some(Membership { group, rank }) = self.roster.rows[row].mind.membership.take() else { return };
        let it = &mut self.groups[group];
        it.members.remove(rank.into());
        it.drill.iter_mut().for_each(|drill| drill.places.clear());
        let (heir, is_scripted) = (it.members.first().map(|&row| row as usize), it.drill.is_some());
        if let Some(heir) = heir.filter(|_| rank == 0)
            && let Task::Accompany(Accompany { is_sent, .. }) = self.roster.rows[heir].mind.task
            && !((is_sent || is_scripted) && self.pass_order_on(row, heir))
        {
            self.set_free(heir);
        }
        if self.groups[group].members.len() > usize::from(!is_scripted) {
            self.renumber(group, rank.into());
        } else {
            self.end_group(self.groups[group].id);
        }
    }

    /// Gives `heir` the order that `row` is carrying out, and says whether there is one.
    fn pass_order_on(&mut self, row: usize, heir: usize) -> bool {
        match self.roster.rows[row].mind.task {
            Task::Go(errand) => {
                let ground = &self.networks.grounds[self.roster.walker(row).ground as usize];
                let point = ground.point(errand.target) + self.networks.terrain.origin;
                self.send_one(heir, Target { point, radius: errand.radius }, &mut None) != Sending::PutOff
            }
            Task::Hold(_) => {
                self.command(heir, Task::hold(self.roster.walker(heir).resting_point(), None));
                true
            }
            _ => false,
        }
    }

    /// Takes those of `ids` out of their groups who do not lead them.
    pub(crate) fn part_from_leaders(&mut self, ids: &[Id]) {
        self.for_each(ids, |world, row| {
            if world.roster.rows[row].mind.membership.is_some_and(|it| it.rank > 0) {
                world.leave_group(row);
            }
        });
    }

    /// A leader takes their group along. A member who is sent without the leader leaves it.
    pub(crate) fn send_together(&mut self, ids: &[Id], target: Target) {
        self.away.edit(ids, |person| {
            person.pending = Some(Pending::Send { point: target.point, radius: target.radius })
        });
        let (mut lookup, mut led, mut members) = (None, FxHashMap::default(), Vec::new());
        self.for_each(ids, |world, row| match world.roster.rows[row].mind.membership {
            Some(Membership { rank: 1.., .. }) => members.push(row),
            Some(Membership { group, .. }) => {
                let sending = world.send_one(row, target, &mut lookup);
                led.entry(group).or_insert(sending);
                if sending == Sending::New {
                    world.take_along(group, target);
                }
            }
            None => _ = world.send_one(row, target, &mut lookup),
        });
        for row in members {
            let (id, mind) = (self.roster.rows[row].who.id, self.roster.rows[row].mind);
            match (mind.membership.and_then(|it| led.get(&it.group)), mind.task) {
                (Some(Sending::PutOff), _) => _ = self.early_orders.insert(id, EarlyOrder::Send(target)),
                (Some(Sending::New), _) => self.fall_in(row, true),
                (Some(Sending::Repeated), Task::Accompany(_)) => {}
                (Some(Sending::Repeated), _) => _ = self.send_one(row, target, &mut lookup),
                (None, _) => {
                    self.leave_group(row);
                    self.send_one(row, target, &mut lookup);
                }
            }
        }
    }

    fn take_along(&mut self, group: u32, target: Target) {
        let goal = (target.point - self.networks.terrain.origin).xz();
        self.groups[group].drill.iter_mut().for_each(|drill| drill.aim_at(goal));
        for rank in 1..self.groups[group].members.len() {
            let row = self.groups[group].members[rank] as usize;
            if !matches!(self.roster.rows[row].mind.task, Task::Driven(_)) {
                self.fall_in(row, false);
            }
        }
    }
}
