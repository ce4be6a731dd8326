//! The crowd inside the editor, which runs only while the editor's tools say so.

use std::time::{Duration, Instant};

use gentio_core::SceneChange;
use gentio_core::{PeopleChange, Role, Setting};
use godot::prelude::*;

use super::manager::NOBODY;
use super::{CrowdManager, frame};
use crate::scene::Startup;
use crate::scene::ground::Reading;

/// A frame ticks for no longer than this, so that the editor stays quick.
const FRAME: Duration = Duration::from_millis(12);

/// A preview from its start to its end, with what it was last brought up to date with.
pub struct PreviewRun {
    roles: Vec<Role>,
    seed: u64,
    company_share: f32,
    is_warm: bool,
}

impl PreviewRun {
    pub fn begin(manager: &mut CrowdManager, reading: Reading) -> Result<Self, String> {
        reset(manager);
        let (host, settings, crowd) = (manager.host(), manager.start_settings(), &mut manager.crowd);
        crowd.startup = Startup::Over;
        let ground = crowd.prepare_start(&host, reading, settings.seed)();
        if crowd.start(&host, ground, settings, &mut manager.population)? {
            crowd.populate(&host, manager.population);
        }
        manager.hour_in_scene = Some(manager.snapshot().hour());
        let roles = manager.snapshot().roles().into();
        Ok(Self {
            roles,
            seed: settings.seed,
            company_share: manager.company_share,
            is_warm: settings.is_warm,
        })
    }

    pub fn end(self, manager: &mut CrowdManager) {
        reset(manager);
    }

    /// Whether something has changed that counts only from a start.
    pub fn is_outdated(&self, manager: &CrowdManager) -> bool {
        let settings = manager.start_settings();
        (self.seed, self.company_share, self.is_warm)
            != (settings.seed, manager.company_share, settings.is_warm)
            || !manager.snapshot().is_started()
    }

    /// Applies the edits since the last call, lets `seconds` and so many more `ticks` pass, and draws.
    pub fn advance(&mut self, mut manager: Gd<CrowdManager>, seconds: f64, ticks: u32) {
        self.follow_roles(&mut manager.bind_mut());
        let deadline = (seconds > 0.0).then(|| Instant::now() + FRAME);
        let seconds = seconds + f64::from(ticks) / manager.bind().get_tick_rate() as f64;
        frame::run(manager, seconds, deadline);
    }

    /// In a game people keep their bodies. Here those of a role whose bodies were edited are drawn anew.
    fn follow_roles(&mut self, manager: &mut CrowdManager) {
        let (host, crowd) = (manager.host(), &mut manager.crowd);
        crowd.scene.read_roles(&host, &mut crowd.runner);
        let snapshot = crowd.runner.snapshot();
        if snapshot.roles() == self.roles {
            return;
        }
        let former = std::mem::replace(&mut self.roles, snapshot.roles().into());
        let bodies = |it: &Role| {
            let ranges = [it.age, it.height, it.weight, it.speed];
            (it.key, it.sex, ranges, it.plausible_bodies, it.speed_model, it.speed_scatter, it.personality)
        };
        let mut outdated = snapshot.people().ids();
        outdated.retain(|&id| {
            snapshot
                .people()
                .get(id)
                .is_some_and(|person| !former.iter().any(|role| bodies(role) == bodies(person.role)))
        });
        crowd.runner.submit(PeopleChange::Despawn(outdated));
        // A post whose person was removed would stay empty.
        crowd.runner.submit(SceneChange::Stations(Vec::new()));
        crowd.scene.read_with_names(&host, &mut crowd.runner);
        if self.roles.iter().any(|role| role.share > 0.0) {
            crowd.populate(&host, manager.population);
        }
    }
}

/// Leaves the manager as the scene has it, with no signal.
fn reset(manager: &mut CrowdManager) {
    manager.crowd.reset(&manager.host(), &mut manager.population);
    manager.crowd.runner.drop_events();
    if let Some(hour) = manager.hour_in_scene.take() {
        manager.crowd.runner.submit(Setting::Hour(hour));
    }
    manager.debug_agent = NOBODY;
}
