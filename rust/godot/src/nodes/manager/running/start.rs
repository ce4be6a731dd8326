//! From entering the tree to `started`.
//!
//! The steps follow the tree's `process_frame`, which also comes while the game is paused, so a crowd
//! can start behind a loading screen.

use std::sync::Arc;

use gentio_core::{Level, Start};
use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::level::{self, BakedTiles, GroundSettings, Loading};
use crate::nodes::manager::CrowdManager;
use crate::nodes::manager::running::ticker::Ticker;
use crate::nodes::manager::running::watch::Watch;
use crate::nodes::{AgentRole, LcpZone};
use crate::saving::Records;
use crate::{convert, report};

#[derive(Default)]
pub enum Phase {
    /// A whole frame passes first, since CSG is built late.
    #[default]
    Waiting,
    Ready,
    Loading(Box<Loading>),
    /// Started, or failed to.
    Over,
}

impl CrowdManager {
    pub fn ground_settings(&self) -> GroundSettings {
        let bounds = self.bake_bounds.abs();
        GroundSettings {
            always_bakes: self.ground_source == Self::GROUND_BAKE.into(),
            collision_mask: self.bake_collision_mask as u32,
            bounds: (bounds.size.x > 0.0 && bounds.size.z > 0.0).then_some(bounds),
            step_height: self.max_step_height,
            slope: self.max_slope,
        }
    }

    /// What would keep it from starting or from placing anyone, as far as the editor can tell.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if self.base().is_inside_tree()
            && !level::may_have_ground(&self.level_node(), &self.ground_settings())
        {
            problems.push(level::NO_GROUND.into());
        }
        let roles = AgentRole::table(&AgentRole::under(&self.base()));
        if self.population > 0 && !roles.iter().any(|role| role.share > 0.0) {
            problems.push("every role's share is 0, so nobody is placed. Give a role a share above 0".into());
        }
        problems
    }

    pub(crate) fn schedule_start(&mut self) {
        let Some(mut tree) = self.base().get_tree_or_null() else { return };
        if self.is_start_scheduled
            || matches!(self.phase, Phase::Over)
            || Engine::singleton().is_editor_hint()
        {
            return;
        }
        self.is_start_scheduled = true;
        let (key, stay) = (convert::key(&self.to_gd()), Arc::downgrade(&self.stay));
        let step = Callable::from_fn("start_crowd", move |_| {
            if stay.strong_count() > 0
                && let Some(this) = convert::node_of(key)
            {
                Self::continue_start(this);
            }
        });
        tree.connect_flags("process_frame", &step, ConnectFlags::ONE_SHOT);
    }

    /// Calls off the frame and the step of the start that are scheduled. A start that is under way begins anew.
    pub(crate) fn call_off(&mut self) {
        (self.stay, self.is_start_scheduled) = (Arc::default(), false);
        if !matches!(self.phase, Phase::Over) {
            self.phase = Phase::Waiting;
        }
    }

    /// Removes everyone, and waits to read the level again.
    pub(crate) fn begin_again(&mut self) {
        let everyone = self.world.ids();
        self.world.despawn(&everyone);
        self.world.take_events(&mut self.events);
        self.stop_recording();
        *self.world = self.world.successor();
        self.crossings.invalidate();
        self.phase = Phase::Waiting;
        self.watch = Watch::default();
        self.clock.reset();
        self.ticker = Ticker::default();
        self.drawing.clear();
        self.debugging = Default::default();
        (self.unlinked, self.has_new_links) = Default::default();
        if let Some((bytes, _)) = self.early_save.clone() {
            self.load_state(bytes);
        }
        self.schedule_start();
    }

    /// Gives a started crowd `count` people, and returns whether that may stand as the population.
    pub(crate) fn populate(&mut self, count: i64) -> bool {
        if !self.world.is_started() {
            return true;
        }
        self.read_scene();
        self.drawing.invalidate();
        let promoted = self.cast.pinned();
        let spared: Vec<_> = self.data.all().map(|it| it.0).chain(promoted).collect();
        let outcome = self.world.set_population_sparing(count as usize, &spared);
        self.checked("population", outcome).is_some()
    }

    /// Until the start, the world follows the seed and the roles.
    pub(crate) fn prepare_to_draw_people(&mut self) {
        if !self.world.is_started() && !self.world.has_early_save() {
            self.world.set_seed(self.random_seed.cast_unsigned());
        }
        self.read_roles();
    }

    fn continue_start(mut this: Gd<Self>) {
        let outcome = this.bind_mut().step();
        match outcome {
            None => {}
            Some(Ok(())) => {
                Self::run(this.clone(), 0.0, None);
                if this.is_instance_valid() && this.bind().world.is_started() {
                    this.emit_signal("started", &[]);
                }
            }
            Some(Err(problem)) => {
                report::error(this.upcast_ref(), &problem);
                this.emit_signal("start_failed", vslice![report::sentence(problem)]);
            }
        }
    }

    /// Takes one frame's step, and returns the outcome if it was the last.
    fn step(&mut self) -> Option<Result<(), String>> {
        self.is_start_scheduled = false;
        if !self.base().is_inside_tree() {
            self.phase = Phase::Waiting;
            return None;
        }
        let loading = match std::mem::replace(&mut self.phase, Phase::Over) {
            Phase::Over => return None,
            Phase::Waiting => return self.wait_in(Phase::Ready),
            Phase::Ready => self.begin_loading().inspect(|_| self.watch.ground.begin(&self.level_node())),
            Phase::Loading(loading) => Ok(loading),
        };
        let mut loading = match loading {
            Ok(loading) => loading,
            Err(problem) => return Some(Err(problem)),
        };
        match loading.poll() {
            None => self.wait_in(Phase::Loading(loading)),
            Some(level) => Some(level.and_then(|level| self.start_on(level))),
        }
    }

    fn wait_in(&mut self, phase: Phase) -> Option<Result<(), String>> {
        self.phase = phase;
        self.schedule_start();
        None
    }

    /// The points of the level that matter most. Only in the tree.
    pub fn focus(&self) -> Vec<Vector3> {
        let zones = LcpZone::within(&self.level_node());
        match zones.is_empty() {
            true => vec![self.base().get_global_position()],
            false => zones.iter().map(|zone| zone.get_global_position()).collect(),
        }
    }

    pub(crate) fn begin_loading(&self) -> Result<Box<Loading>, String> {
        let level = self.level_node();
        if !level.is_inside_tree() {
            return Err(format!(
                "its level, \"{}\", is not in the scene tree. Add the level to the tree, then call restart()",
                level.get_name()
            ));
        }
        let saved = BakedTiles::read(self.baked_ground.as_slice());
        let saved = saved.map_err(|problem| report::warning(&self.base(), problem)).unwrap_or_default();
        Loading::begin(&level, &self.ground_settings(), &self.focus(), &saved).map(Box::new)
    }

    pub(crate) fn start_on(&mut self, level: Level) -> Result<(), String> {
        self.watch.is_on_regions = level.solid.is_empty();
        self.prepare_to_draw_people();
        self.read_scene();
        self.read_obstacles();
        self.watch.ground.keep(&level);
        self.world.set_threads(self.thread_count as usize);
        let start = self.world.start(level).map_err(|error| error.to_string())?;
        let former = self.early_save.take().map(|it| it.1);
        match start {
            Start::Loaded => self.population = self.world.residents() as i64,
            Start::Refused(problem) => {
                report::error(&self.base(), format_args!("load_state: {problem}"));
                self.data.retain(|id| self.world.position(id).is_some());
                self.take_records(Records::default());
                self.world.set_seed(self.random_seed.cast_unsigned());
                self.population = former.unwrap_or(self.population);
                self.populate(self.population);
            }
            Start::Fresh => _ = self.populate(self.population),
        }
        self.report_problems();
        Ok(())
    }
}
