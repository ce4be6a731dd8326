//! The crowd as animated figures: finds those whom a camera sees, and fills their looks' batches.

use gentio_core::{Pose, Role, Snapshot};
use gentio_figures::{ClipKind, Look};

use crate::instancer::Instancer;
use crate::look_table::{LookTable, NewFigure, RoleLooks, tint_of};
use crate::person::Demeanour;
use crate::person::{TINY, TINY_WALKS, VisiblePerson};
use crate::settings::Settings;
use crate::variation::first_phase;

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

    /// The name of someone's clip, and how far through it they are, from 0 to 1.
    pub fn playing(&self, snapshot: Snapshot, pose: &Pose) -> (&str, f32) {
        let kind = match () {
            _ if pose.speed > TINY_WALKS => ClipKind::Walk,
            _ => Demeanour::from(snapshot.poses().portrait(pose)).stance.into(),
        };
        self.instancer.playing(pose.id).unwrap_or((kind.name(), first_phase(pose.id) as f32))
    }

    fn gather(&mut self, snapshot: Snapshot, blend: f32, settings: &Settings) {
        self.people.clear();
        snapshot.poses().visit_seen(blend, if settings.casts_shadows { SHADOW_REACH } else { 0.0 }, |pose| {
            let is_in_view = pose.is_in_view && settings.shows_bodies;
            let casts_shadow = settings.casts_shadows && pose.distance <= settings.shadow_distance;
            if pose.distance > settings.draw_distance || !(is_in_view || casts_shadow) {
                return;
            }
            let (look, figure) = self.looks.choose(&pose, &mut self.instancer);
            let is_tiny_walker = pose.pixels * pose.size.y < TINY && pose.speed > TINY_WALKS;
            let (physique, demeanour) = match is_tiny_walker {
                true => Default::default(),
                false => {
                    let portrait = snapshot.poses().portrait(&pose);
                    let (body, demeanour) = (portrait.body, portrait.into());
                    (figure.map(|it| it.physique(body.height, body.weight)).unwrap_or_default(), demeanour)
                }
            };
            self.people.push(VisiblePerson {
                id: pose.id,
                look,
                position: pose.position,
                heading: pose.heading,
                height: pose.size.y,
                speed: pose.speed,
                physique,
                tint: if settings.tints { tint_of(pose.role as usize) } else { 0 },
                demeanour,
                pixels: pose.pixels,
                is_in_view,
                casts_shadow,
            });
        });
    }
}
