//! Moves records along with a level that lies elsewhere than it did.

use glam::{Vec3, Vec3Swizzles};

use super::Save;
use super::records::{Footing, Pending, Person, Task, Visit, VisitStage};

impl Save {
    pub(crate) fn shift_by(&mut self, by: Vec3) {
        (self.crowd.alarms.iter_mut().map(|it| &mut it.position))
            .chain(self.crowd.cleared_alarms.iter_mut().map(|it| &mut it.0.position))
            .chain(self.zones.iter_mut().map(|it| &mut it.position))
            .chain(self.keepers.iter_mut().map(|it| &mut it.0.position))
            .chain(self.lives.addresses.iter_mut().map(|it| &mut it.position))
            .chain(&mut self.followed)
            .for_each(|point| *point += by);
        self.people.iter_mut().for_each(|person| person.shift_by(by));
        for (node, passage) in &mut self.conveyors {
            node.position += by;
            passage.shift_by(by);
        }
        for (node, voyage) in &mut self.carriers {
            node.position += by;
            voyage.shift_by(by);
        }
    }
}

impl Person {
    pub fn shift_by(&mut self, by: Vec3) {
        self.position += by;
        self.looks_at.iter_mut().for_each(|point| *point += by.xz());
        match &mut self.footing {
            Footing::Ground => {}
            Footing::Above(ground) => *ground += by,
            Footing::Link { from, to, .. } => (*from, *to) = (*from + by, *to + by.xz()),
        }
        for task in self.tasks_mut() {
            match task {
                Task::Visit(Visit { stage: VisitStage::Waiting(at) | VisitStage::Staying(at), .. }) => {
                    *at += by.xz()
                }
                Task::Go(target) => target.point += by,
                Task::Hold { home, reached } => {
                    *home += by.xz();
                    reached.iter_mut().for_each(|target| target.point += by);
                }
                _ => {}
            }
        }
        if let Some(Pending::Send { point, .. }) = &mut self.pending {
            *point += by;
        }
    }
}
