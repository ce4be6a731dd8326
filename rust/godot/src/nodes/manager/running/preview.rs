//! The crowd inside the editor, which runs only while the editor's tools say so.

use std::time::{Duration, Instant};

use gentio_core::{Level, Role};
use godot::prelude::*;

use crate::nodes::manager::running::start::Phase;
use crate::nodes::manager::{CrowdManager, NOBODY};

/// A frame ticks for no longer than this, so that the editor stays quick.
const FRAME: Duration = Duration::from_millis(12);

/// What a preview was last brought up to date with.
pub struct Previewed {
    roles: Vec<Role>,
    start: (i64, f32),
}

impl CrowdManager {
    /// Whether something has changed that counts only from a start.
    pub fn has_outgrown(&self, previewed: &Previewed) -> bool {
        previewed.start != (self.random_seed, self.company_share) || !self.world.is_started()
    }

    pub fn head_count(&self) -> usize {
        self.population as usize
    }

    pub fn begin_preview(&mut self, level: Level) -> Result<Previewed, String> {
        self.end_preview();
        self.phase = Phase::Over;
        self.watch.ground.begin(&self.level_node());
        self.start_on(level)?;
        self.hour_in_scene = Some(self.world.hour());
        Ok(Previewed { roles: self.world.roles().into(), start: (self.random_seed, self.company_share) })
    }

    pub fn end_preview(&mut self) {
        self.begin_again();
        self.events.clear();
        if let Some(hour) = self.hour_in_scene.take() {
            self.world.set_hour(hour);
        }
        self.debug_agent = NOBODY;
    }

    /// Applies the edits since the last call, lets `seconds` and so many more `ticks` pass, and draws.
    pub fn run_preview(mut this: Gd<Self>, previewed: &mut Previewed, seconds: f64, ticks: u32) {
        this.bind_mut().follow_roles(previewed);
        let deadline = (seconds > 0.0).then(|| Instant::now() + FRAME);
        let seconds = seconds + f64::from(ticks) / this.bind().tick_rate as f64;
        Self::run(this, seconds, deadline);
    }

    /// In a game people keep their bodies. Here those of a role whose bodies were edited are drawn anew.
    fn follow_roles(&mut self, previewed: &mut Previewed) {
        self.read_roles();
        if self.world.roles() == previewed.roles {
            return;
        }
        let former = std::mem::replace(&mut previewed.roles, self.world.roles().into());
        let bodies = |it: &Role| {
            (
                it.key,
                it.sex,
                [it.age, it.height, it.weight, it.speed],
                it.plausible_bodies,
                it.speed_model,
                it.speed_scatter,
                it.personality,
            )
        };
        let mut outdated = self.world.ids();
        outdated.retain(|&id| {
            self.world
                .person(id)
                .is_some_and(|person| !former.iter().any(|role| bodies(role) == bodies(person.role)))
        });
        self.world.despawn(&outdated);
        if previewed.roles.iter().any(|role| role.share > 0.0) {
            self.populate(self.population);
        }
    }
}
