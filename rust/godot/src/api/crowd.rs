//! The parts of one crowd, and the order in which they act where a job takes several. Nothing here runs a script.

use std::sync::mpsc::Receiver;

use gentio_core::{
    Command, Detail, FirstGround, GroundError, Id, LoadError, Order, PeopleChange, Preset, Refusal, Reply,
    SceneChange, Setting, Start,
};
use glam::Vec3;
use godot::prelude::*;

use crate::debug::GameOverlay;
use crate::network::{FromServer, ToClients};
use crate::nodes::LcpZone;
use crate::proxies::Proxies;
use crate::render::{Drawing, Filling, NewNodes, Occasion, Style, Viewing};
use crate::runner::Runner;
use crate::saving::{self, NodeLinks, OpenedSave, Parts};
use crate::scene::ground::{Loading, Reading};
use crate::scene::{self, Host, SceneReader, Sight, Startup, generator};
use crate::tree::Look;
use crate::{report, tree};

/// The properties that count at a start.
#[derive(Clone, Copy)]
pub struct StartSettings {
    pub seed: u64,
    pub threads: usize,
    pub is_warm: bool,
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
    pub to_clients: ToClients,
    pub from_server: FromServer,
    /// One that was loaded before the start, and the population before that.
    early_save: Option<(PackedByteArray, i64)>,
}

impl Crowd {
    /// Gives the simulation the scene, and returns the work of tiling the level of `reading`, for any thread.
    pub fn prepare_start(
        &mut self,
        host: &Host,
        reading: Reading,
        seed: u64,
    ) -> impl FnOnce() -> Result<FirstGround, GroundError> + Send + use<> {
        self.prepare_to_spawn(host, seed);
        let level = self.scene.ground().begin(reading);
        self.scene.read(host, &mut self.runner);
        self.read_obstacles(host, Look::All);
        self.runner.prepare_start(level)
    }

    /// Starts on `ground`. If a save was loaded, it sets `population` to the save's. Else it says that the population
    /// has to be placed.
    pub fn start(
        &mut self,
        host: &Host,
        ground: Result<FirstGround, GroundError>,
        settings: StartSettings,
        population: &mut i64,
    ) -> Result<bool, String> {
        self.follow_shift();
        self.prepare_to_spawn(host, settings.seed);
        self.scene.read(host, &mut self.runner);
        self.read_obstacles(host, Look::All);
        self.runner.submit(Setting::Threads(settings.threads));
        self.runner.submit(Setting::WarmStart(settings.is_warm));
        let start = ground.and_then(|it| self.runner.start(it)).map_err(|error| error.to_string())?;
        let former = self.early_save.take().map(|it| it.1);
        match &start {
            Start::Loaded => {
                *population = self.runner.snapshot().people().population() as i64;
                self.scene.forget_obstacles();
            }
            Start::Refused(problem) => {
                report::error(&host.node, format_args!("load_state: {problem}"));
                saving::discard(&host.level, self.parts());
                self.drawing.clear();
                self.runner.submit(Setting::Seed(settings.seed));
                *population = former.unwrap_or(*population);
            }
            Start::Fresh => {}
        }
        self.scene.report_problems(host, &self.runner);
        Ok(!matches!(start, Start::Loaded) && !self.runner.is_replica())
    }

    /// Removes everyone, and waits to read the level again. A save that awaits the start goes on waiting.
    pub fn reset(&mut self, host: &Host, population: &mut i64) {
        self.stop_recording(host);
        self.runner.reset();
        self.proxies.crossings.invalidate();
        (self.startup, self.scene, self.overlay) = Default::default();
        self.drawing.clear();
        self.links.forget_load();
        self.from_server.forget();
        if let Some((bytes, _)) = self.early_save.clone() {
            report::checked(&host.node, "load_state", self.load(host, &bytes, population));
        }
    }

    /// Removes everyone, unless it is no replica and stays none. A replica that is made one again forgets its server.
    pub fn set_replica(&mut self, is_replica: bool) {
        self.early_save.take_if(|_| is_replica);
        self.runner.submit(Setting::Replica(is_replica));
        self.from_server.forget();
        self.drawing.invalidate();
    }

    /// Gives a started crowd `count` people. Returns whether that may stand as the population.
    pub fn populate(&mut self, host: &Host, count: i64) -> bool {
        self.follow_shift();
        self.scene.read(host, &mut self.runner);
        self.scene.doubt();
        let outcome = self
            .runner
            .apply(PeopleChange::Population { count: count as usize, spared: self.proxies.in_use() });
        report::checked(&host.node, "population", outcome).is_some()
    }

    /// The same on the simulation's thread, for one that has just started.
    pub fn begin_populating(&mut self, count: i64) -> Receiver<Result<Reply, Refusal>> {
        self.scene.doubt();
        self.runner.begin_command(
            PeopleChange::Population { count: count as usize, spared: self.proxies.in_use() }.into(),
        )
    }

    /// Takes a short step towards having the figures that a camera will see, and says whether they are there.
    pub fn prepare_figures(&mut self, host: &Host, style: &Style) -> bool {
        self.scene.read_marks(&host.node, style.sight, &mut self.runner);
        style.is_of_cubes || self.scene.cameras().is_empty() || self.drawing.prepare(&host.roles())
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
        let Some(by) = self.scene.follow_shift(&mut self.runner) else { return false };
        self.proxies.note_shift(by);
        self.drawing.invalidate();
        true
    }

    /// Reads all that ticks need of the scene. A shift has been followed.
    pub fn read_for_ticks(&mut self, host: &Host, detail: Detail, sight: Sight, look: Look) {
        // An order that has found no way may have one through what a glance would miss, and each peer glances elsewhere.
        let look = if self.runner.is_lockstep() || self.runner.snapshot().has_pending_orders() {
            Look::All
        } else {
            look
        };
        self.scene.look(host, &mut self.runner, look);
        self.scene.read_marks(&host.node, sight, &mut self.runner);
        self.read_ground(host, look);
        self.read_obstacles(host, look);
        self.links.finish_load(host, &mut self.runner, &mut self.proxies);
        self.proxies.drivers.read(&mut self.runner);
        self.proxies.crossings.read(&mut self.runner, look);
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
        self.scene.read_directions(host, &mut self.runner, Look::All);
        self.read_ground(host, Look::All);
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

    /// Returns the nodes that have to be added under `manager`. With no `occasion` it fills nothing that can wait.
    pub fn draw(&mut self, manager: &Node3D, style: Style, occasion: Option<Occasion>) -> NewNodes {
        let (is_urgent, mut new_nodes) = (self.is_drawing_urgent(manager, &style), self.drawing.upload());
        if let Some(occasion) = occasion.or(is_urgent.then_some(Occasion::Playing)) {
            // The first filling may come upon a figure that no role was thought to need.
            for _ in 0..2 {
                let filling = self.plan_filling(manager, style.clone(), occasion, false);
                filling.into_iter().for_each(|it| it.run(self.runner.snapshot()));
                if occasion == Occasion::Playing || !self.drawing.lacks_figures() {
                    break;
                }
            }
            new_nodes.extend(self.drawing.upload());
        }
        self.drawing.show(self.runner.shown_time());
        if let Some(problem) = self.drawing.take_problem() {
            report::warning(manager, problem);
        }
        new_nodes
    }

    /// It reads the cameras, and does not wait for the crowd.
    pub fn is_drawing_urgent(&mut self, manager: &Node3D, style: &Style) -> bool {
        self.scene.read_viewpoints(manager, style.sight, &mut self.runner);
        manager.is_visible_in_tree() && self.drawing.is_urgent(&self.scene.cameras(), style)
    }

    pub fn plan_filling(
        &mut self,
        manager: &Node3D,
        style: Style,
        occasion: Occasion,
        will_tick: bool,
    ) -> Option<Filling> {
        if self.runner.take_change() {
            self.drawing.note_change();
        }
        if !manager.is_visible_in_tree() {
            self.drawing.invalidate();
            return None;
        }
        if let Some(lamps) = (!style.is_of_cubes).then(|| self.scene.read_lamps(manager)).flatten() {
            self.drawing.set_lamps(lamps);
        }
        if !style.is_of_cubes && !self.scene.cameras().is_empty() {
            let viewing =
                Viewing { is_multisampled: scene::is_multisampled(manager), camera_fade: style.camera_fade };
            self.drawing.read_scene(manager, &self.proxies.cued, viewing);
        }
        let moment = (self.runner.clock().blend(), will_tick);
        self.drawing.plan(self.runner.snapshot(), self.scene.cameras(), moment, style, occasion)
    }

    pub fn save(&mut self, host: &Host) -> Result<Vec<u8>, Refusal> {
        if !self.runner.snapshot().is_started() {
            return Err(Refusal::NotStarted);
        }
        // A level that is half out of the tree counts as it was when it was whole.
        if tree::is_settled(&host.level) {
            self.follow_shift();
            self.scene.read_with_names(host, &mut self.runner);
            self.read_ground(host, Look::All);
            self.proxies.crossings.read(&mut self.runner, Look::All);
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
            self.read_ground(host, Look::All);
        } else {
            self.scene.read_roles(host, &mut self.runner);
        }
        save.load(host, self.parts())?;
        self.scene.forget_viewpoints(&mut self.runner);
        self.scene.forget_obstacles();
        self.drawing.clear();
        self.stop_recording(host);
        let former = self.early_save.take().map_or(*population, |it| it.1);
        self.early_save = (!self.runner.snapshot().is_started()).then(|| (bytes.clone(), former));
        *population = self.runner.snapshot().people().population() as i64;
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

    fn read_ground(&mut self, host: &Host, look: Look) {
        if self.scene.ground().read(host, &mut self.runner, look) {
            self.links.link(&host.level, &mut self.runner, &mut self.proxies);
        }
    }

    fn read_obstacles(&mut self, host: &Host, look: Look) {
        let is_proxy = |node: &Gd<Node>| self.proxies.promotions.person_of(node).is_some();
        self.scene.read_obstacles(host, &mut self.runner, look, is_proxy);
    }

    fn parts(&mut self) -> Parts<'_> {
        let Self { runner, proxies, links, .. } = self;
        Parts { runner, proxies, links }
    }
}
