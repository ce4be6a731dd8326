//! The crowd as animated figures: finds those whom a camera sees, and fills their looks' batches.

use gentio_core::{Movement, Portrait, Role, Snapshot};
use gentio_figures::Look;

use crate::instancer::Instancer;
use crate::look_table::{LookTable, NewFigure, RoleLooks, tint_of};
use crate::person::{TINY, VisiblePerson};
use crate::settings::Settings;

/// Metres outside a view within which people still cast shadows: an adult's is as long under a sun 13° high.
const SHADOW_REACH: f32 = 8.0;

#[derive(Default)]
pub struct Humanoids {
    pub instancer: Instancer,
    looks: LookTable,
    people: Vec<VisiblePerson>,
}

impl Humanoids {
    /// Returns the number by which roles and batches name it.
    pub fn add_look(&mut self, look: &Look) -> usize {
        self.looks.add(look, &mut self.instancer)
    }

    /// Frees the number of a look that no role has any longer.
    pub fn remove_look(&mut self, number: usize) {
        self.looks.remove(number);
    }

    /// `looks` has one for each of `roles`, which are the world's rows. Call it before [`Self::fill`] whenever
    /// either may have changed.
    pub fn set_roles(&mut self, roles: &[Role], looks: Vec<RoleLooks>) {
        self.looks.set_roles(roles, looks, &mut self.instancer);
    }

    /// The built-in looks that have been made since the last call.
    pub fn take_new_figures(&mut self) -> Vec<NewFigure> {
        std::mem::take(&mut self.looks.new_figures)
    }

    /// Fills the batches with the crowd as it is `blend` of the way through the last tick.
    pub fn fill(&mut self, snapshot: Snapshot, blend: f32, settings: &Settings) {
        self.gather(snapshot, blend, settings);
        self.instancer.fill(&self.people, snapshot.time_at(blend), settings.triangles);
    }

    fn gather(&mut self, snapshot: Snapshot, blend: f32, settings: &Settings) {
        let time = snapshot.time_at(blend);
        self.people.clear();
        snapshot.poses().visit_seen(blend, if settings.casts_shadows { SHADOW_REACH } else { 0.0 }, |pose| {
            let is_in_view = pose.is_in_view && settings.shows_bodies;
            let casts_shadow = settings.casts_shadows && pose.distance <= settings.shadow_distance;
            if pose.distance > settings.draw_distance || !(is_in_view || casts_shadow) {
                return;
            }
            let (look, figure) = self.looks.choose(&pose, &mut self.instancer);
            let mut person = VisiblePerson {
                tint: if settings.tints { tint_of(pose.role as usize) } else { 0 },
                is_in_view,
                casts_shadow,
                ..VisiblePerson::of(&pose, look)
            };
            // Nothing of a portrait shows in someone tiny who is on the move.
            if pose.pixels * pose.size.y >= TINY || pose.movement == Movement::Stand {
                let portrait = snapshot.poses().portrait(&pose);
                let Portrait { body, mood, cued_mood, .. } = portrait;
                person.physique = figure.map(|it| it.physique(body.height, body.weight)).unwrap_or_default();
                person.rest = self.instancer.clip_table(look).at_rest(pose.id, &portrait, time);
                (person.mood, person.cued_mood) = (mood, cued_mood);
            }
            self.people.push(person);
        });
    }
}
