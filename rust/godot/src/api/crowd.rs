//! The parts of one crowd, and the order in which they act where a job takes several. Nothing here runs a script.

use gentio_core::{
    Command, Detail, Id, LoadError, Order, PeopleChange, Preset, Refusal, SceneChange, Setting, Start,
};
use glam::Vec3;
use godot::prelude::*;

use crate::debug::GameOverlay;
use crate::nodes::LcpZone;
use crate::proxies::Proxies;
use crate::render::{Drawing, NewNodes, Style};
use crate::runner::Runner;
use crate::saving::{self, NodeLinks, OpenedSave, Parts};
use crate::scene::ground::{Loading, Reading};
use crate::scene::{self, Host, SceneReader, Startup, generator};
use crate::{report, tree};

/// The properties that count at a start.
#[derive(Clone, Copy)]
pub struct StartSettings {
    pub seed: u64,
    pub threads: usize,
}

#[derive(Default)]
pub struct Crowd {
    pub runner: Runner,
    pub startup: Startup,
    pub scene: SceneReader,
    pub proxies: Proxies,
    pub drawing: Drawing,
    pub links: NodeLinks,
    pub overlay: GameOverlay,
    /// One that was loaded before the start, and the population before that.
    early_save: Option<(PackedByteArray, i64)>,
}

impl Crowd {
    /// Starts on the level of `reading` with `population` people or, if a save was loaded, sets that to the save's.
    pub fn start(
        &mut self,
        host: &Host,
        reading: Reading,
        settings: StartSettings,
        population: &mut i64,
    ) -> Result<(), String> {
        self.prepare_to_spawn(host, settings.seed);
        let level = self.scene.ground().begin(reading);
        self.scene.read(host, &mut self.runner);
        self.read_obstacles(host);
        self.runner.submit(Setting::Threads(settings.threads));
        let start = self.runner.start(level).map_err(|error| error.to_string())?;
        // The level may have been shifted while it was baked.
        if self.follow_shift() {
            self.read_obstacles(host);
        }
        let former = self.early_save.take().map(|it| it.1);
        match start {
            Start::Loaded => *population = self.runner.snapshot().people().residents() as i64,
            Start::Refused(problem) => {
                report::error(&host.node, format_args!("load_state: {problem}"));
                saving::discard(&host.level, self.parts());
                self.drawing.clear();
                self.runner.submit(Setting::Seed(settings.seed));
                *population = former.unwrap_or(*population);
                self.populate(host, *population);
            }
            Start::Fresh => _ = self.populate(host, *population),
        }
        self.scene.report_problems(host, &self.runner);
        Ok(())
    }

    /// Removes everyone, and waits to read the level again. A save that awaits the start goes on waiting.
    pub fn reset(&mut self, host: &Host, population: &mut i64) {
        self.stop_recording(host);
        self.runner.reset();
        self.proxies.crossings.invalidate();
        (self.startup, self.scene, self.overlay) = Default::default();
        self.drawing.clear();
        self.links.forget_load();
        if let Some((bytes, _)) = self.early_save.clone() {
            report::checked(&host.node, "load_state", self.load(host, &bytes, population));
        }
    }

    /// Gives a started crowd `count` people. Returns whether that may stand as the population.
    pub fn populate(&mut self, host: &Host, count: i64) -> bool {
        self.follow_shift();
        self.scene.read(host, &mut self.runner);
        let outcome = self
            .runner
            .apply(PeopleChange::Population { count: count as usize, spared: self.proxies.in_use() });
        report::checked(&host.node, "population", outcome).is_some()
    }

    /// Until the start, the simulation follows the seed and the roles.
    pub fn prepare_to_spawn(&mut self, host: &Host, seed: u64) {
        if !self.runner.snapshot().is_started() {
            self.runner.submit(Setting::Seed(seed));
        }
        self.scene.read_roles(host, &mut self.runner);
    }

    /// Has the crowd go along if the whole level has moved, and returns whether it has. Whatever takes or gives a
    /// position calls this first.
    pub fn follow_shift(&mut self) -> bool {
        self.scene.follow_shift(&mut self.runner).inspect(|&by| self.proxies.note_shift(by)).is_some()
    }

    /// Reads all that ticks need of the scene. A shift has been followed.
    pub fn read_for_ticks(&mut self, host: &Host, detail: Detail, render_layers: u32) {
        self.scene.read(host, &mut self.runner);
        self.scene.read_viewpoints(&host.node, render_layers, &mut self.runner);
        self.read_ground(host);
        self.read_obstacles(host);
        self.links.finish_load(host, &mut self.runner, &mut self.proxies);
        self.proxies.drivers.read(&mut self.runner);
        self.proxies.crossings.read(&mut self.runner);
        scene::read_followed(&mut self.runner);
        self.runner.submit(Setting::Detail(detail));
    }

    /// Gives `ids` an order, and tells the behaviours of it.
    pub fn order(&mut self, ids: &[Id], order: Order) -> Result<(), Refusal> {
        self.follow_shift();
        let is_errand = matches!(order, Order::Send { .. } | Order::SendEach(_));
        self.runner.apply(Command::Order(ids.into(), order))?;
        self.proxies.behaviors.note(ids, is_errand);
        Ok(())
    }

    /// Has a region that was added a moment ago count, and waits for that. Returns whether the ground was behind.
    pub fn update_ground(&mut self, host: &Host) -> bool {
        self.follow_shift();
        self.read_ground(host);
        let is_behind = self.runner.snapshot().ground().is_behind();
        if is_behind {
            self.runner.submit(SceneChange::WaitForGround);
        }
        is_behind
    }

    /// The same, if any of `positions` is off the ground.
    pub fn update_ground_at(&mut self, host: &Host, positions: &[Vec3]) {
        self.follow_shift();
        if self.runner.snapshot().ground().misses(positions) {
            self.update_ground(host);
        }
    }

    /// Has as much of a large level baked as it takes to know the ground at `point`, and the way of `id` there.
    pub fn explore(&mut self, point: Vec3, id: Option<i64>) {
        if self.runner.snapshot().ground().has_further() {
            self.runner.submit(SceneChange::Explore(point, id));
        }
    }

    /// Returns the nodes that have to be added under `manager`.
    pub fn draw(&mut self, manager: &Node3D, style: Style) -> NewNodes {
        self.scene.read_viewpoints(manager, style.layer.layers, &mut self.runner);
        if self.runner.take_change() {
            self.drawing.invalidate();
        }
        if !manager.is_visible_in_tree() {
            return NewNodes::new();
        }
        let new_nodes = self.drawing.draw(self.runner.snapshot(), self.runner.clock().blend(), style);
        if let Some(problem) = self.drawing.take_problem() {
            report::warning(manager, problem);
        }
        new_nodes
    }

    pub fn save(&mut self, host: &Host) -> Result<Vec<u8>, Refusal> {
        if !self.runner.snapshot().is_started() {
            return Err(Refusal::NotStarted);
        }
        // A level that is half out of the tree counts as it was when it was whole.
        if tree::is_settled(&host.level) {
            self.follow_shift();
            self.scene.read_with_names(host, &mut self.runner);
            self.read_ground(host);
            self.proxies.crossings.read(&mut self.runner);
        }
        saving::save(host, self.parts())
    }

    /// Sets `population` to the save's.
    pub fn load(
        &mut self,
        host: &Host,
        bytes: &PackedByteArray,
        population: &mut i64,
    ) -> Result<(), LoadError> {
        let save = OpenedSave::read(bytes.as_slice(), &host.level)?;
        if tree::is_settled(&host.level) {
            self.follow_shift();
            self.scene.read_with_names(host, &mut self.runner);
            self.read_ground(host);
        } else {
            self.scene.read_roles(host, &mut self.runner);
        }
        save.load(host, self.parts())?;
        self.drawing.clear();
        self.stop_recording(host);
        let former = self.early_save.take().map_or(*population, |it| it.1);
        self.early_save = (!self.runner.snapshot().is_started()).then(|| (bytes.clone(), former));
        *population = self.runner.snapshot().people().residents() as i64;
        Ok(())
    }

    pub fn stop_recording(&mut self, host: &Host) {
        report::checked(&host.node, "the recording", self.runner.stop_recording());
    }

    /// New zones with no parent. Before the start it waits for `loading`, and after it there is none.
    pub fn lay_out(
        &mut self,
        host: &Host,
        loading: Option<Box<Loading>>,
        kinds: &[(Preset, f32)],
        count: i64,
        seed: i64,
    ) -> Result<Vec<Gd<LcpZone>>, String> {
        let Some(mut loading) = loading else {
            self.follow_shift();
            self.scene.read(host, &mut self.runner);
            return generator::lay_out(self.runner.snapshot(), kinds, count, seed);
        };
        let mut world = host.empty_world();
        world.start(loading.finish()?.level).map_err(|error| error.to_string())?;
        generator::lay_out(world.snapshot(), kinds, count, seed)
    }

    fn read_ground(&mut self, host: &Host) {
        if self.scene.ground().read(host, &mut self.runner) {
            self.links.link(&host.level, &mut self.runner, &mut self.proxies);
        }
    }

    fn read_obstacles(&mut self, host: &Host) {
        let is_proxy = |node: &Gd<Node>| self.proxies.promotions.person_of(node).is_some();
        self.scene.read_obstacles(host, &mut self.runner, is_proxy);
    }

    fn parts(&mut self) -> Parts<'_> {
        let Self { runner, proxies, links, .. } = self;
        Parts { runner, proxies, links }
    }
}
