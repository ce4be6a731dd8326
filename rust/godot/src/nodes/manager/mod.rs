//! `CrowdManager`: its properties, constants and signals. Its methods are in the modules.

mod clock;
mod playback;
mod signals;
mod start;
mod traits;
mod watch;

use std::collections::VecDeque;

use gentio_core::{Event, World, limits};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D};
use godot::prelude::*;

use self::clock::Clock;
use self::start::Phase;
use self::watch::Watch;
use super::LcpZone;
use crate::render::Cubes;
use crate::report;

const GROUP: &str = "_gentio_managers";
const FIRST_ID: i64 = 1;
const TICK_RATES: std::ops::RangeInclusive<i64> = 1..=240;
const MOST_THREADS: i64 = 256;
/// Metres. A higher step would join a floor to the one above it.
const HIGHEST_STEP: f32 = 1.5;
/// Degrees. Feet find no surface on a steeper face.
const STEEPEST_SLOPE: f32 = 70.0;

/// Fills a level with a crowd.
///
/// Add it to a level, add some [LcpZone] nodes and press play. People walk on the level's
/// [NavigationRegion3D] nodes or, where it has none, on a bake of its colliders, meshes, CSG and GridMaps.
/// Its [AgentRole] children are the role table; with none, eight default roles apply.
///
/// Positions are global, at the feet. Ids are never reused, and a stale id is no error. Orders take
/// effect at the next tick, and those given before the start are kept for it. A bad argument prints one
/// error and changes nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CrowdManager {
    /// Where ground and zones are found. By default the scene that owns this node, else its parent. The
    /// ground is read at the start and at [method restart].
    #[export]
    #[var(get, set)]
    level: PhantomVar<Option<Gd<Node>>>,

    /// How many people are placed at the start, split by the roles' shares. Setting it in play adds or
    /// removes the difference.
    #[export(range = (0.0, 20000.0, 1.0, or_greater, suffix = "people"))]
    #[var(set)]
    #[init(val = 800)]
    population: i64,

    /// The same seed, level and orders give the same crowd. It is read at the start and at [method restart].
    #[export]
    random_seed: i64,

    /// If false, time passes only through [method advance].
    #[export]
    #[init(val = true)]
    playing: bool,

    /// How people are drawn.
    #[export(enum = (Cubes = 0))]
    #[var(set)]
    appearance: i64,

    /// [constant GROUND_AUTO] or [constant GROUND_BAKE].
    #[export_group(name = "Ground")]
    #[export(enum = (Auto = 0, Bake = 1))]
    #[var(set)]
    ground_source: i64,

    /// The bake leaves out bodies on none of these physics layers, and their meshes.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX.into())]
    bake_collision_mask: i64,

    /// The global box that is baked. With no size, it is the whole level or, in one of over 0.25 km²,
    /// 80 m round the zones.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    bake_bounds: Aabb,

    /// The highest kerb or stair that people step onto in a bake, in metres.
    #[export(range = (0.0, HIGHEST_STEP as f64, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.4)]
    max_step_height: f32,

    /// The steepest slope that people walk on in a bake, in degrees.
    #[export(range = (1.0, STEEPEST_SLOPE as f64, 0.1, degrees))]
    #[var(set)]
    #[init(val = 45.0)]
    max_slope: f32,

    /// Ticks of the simulation in a second. Drawing interpolates between them.
    #[export_group(name = "Simulation")]
    #[export(range = (*TICK_RATES.start() as f64, *TICK_RATES.end() as f64, 1.0, suffix = "Hz"))]
    #[var(set)]
    #[init(val = 30)]
    tick_rate: i64,

    /// Threads that run a tick; 0 picks for the machine. The result does not depend on it.
    #[export(range = (0.0, 32.0, 1.0, or_greater))]
    #[var(set)]
    thread_count: i64,

    chosen_level: Option<InstanceId>,
    #[init(val = World::new(FIRST_ID))]
    world: World,
    phase: Phase,
    is_start_scheduled: bool,
    watch: Watch,
    clock: Clock,
    /// Those that have happened and are not yet signalled.
    events: VecDeque<Event>,
    cubes: Cubes,
    base: Base<Node3D>,
}

#[godot_api]
impl CrowdManager {
    /// Boxes, coloured by role and sized by body.
    #[constant]
    const APPEARANCE_CUBES: i32 = 0;

    /// The level's navigation regions or, if it has none, a bake.
    #[constant]
    const GROUND_AUTO: i32 = 0;
    /// Always a bake. Regions that lie on it only mark its cost and layers.
    #[constant]
    const GROUND_BAKE: i32 = 1;

    /// The ground is ready and the population placed.
    #[signal]
    fn started();

    /// The crowd could not start. Mend what `reason` names, then call [method restart].
    #[signal]
    fn start_failed(reason: GString);

    /// Someone joined the crowd.
    #[signal]
    fn agent_spawned(id: i64);

    /// Someone left the crowd. The id is already stale.
    #[signal]
    fn agent_removed(id: i64);

    /// Someone who was sent to a target has settled there.
    #[signal]
    fn agent_arrived(id: i64);

    /// Someone was sent to a target with no way to it.
    #[signal]
    fn agent_order_failed(id: i64);

    /// Someone began a stay at `zone`, which is null if it has been freed since.
    #[signal]
    fn agent_entered_zone(id: i64, zone: Gd<LcpZone>);

    /// Someone ended a stay at `zone`, which is null if it has been freed.
    #[signal]
    fn agent_left_zone(id: i64, zone: Gd<LcpZone>);

    #[func]
    fn get_level(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.chosen_level?).ok()
    }

    #[func]
    fn set_level(&mut self, level: Option<Gd<Node>>) {
        self.chosen_level = level.map(|level| level.instance_id());
    }

    #[func]
    fn set_population(&mut self, count: i64) {
        if self.is_within("population", count, 0..=limits::PEOPLE as i64) && self.populate(count) {
            self.population = count;
        }
    }

    #[func]
    fn set_appearance(&mut self, appearance: i64) {
        let is_valid = appearance == Self::APPEARANCE_CUBES.into();
        if report::accepts(&self.base(), "appearance", appearance, is_valid, "APPEARANCE_CUBES") {
            self.appearance = appearance;
        }
    }

    #[func]
    fn set_ground_source(&mut self, source: i64) {
        let is_valid = [Self::GROUND_AUTO, Self::GROUND_BAKE].map(i64::from).contains(&source);
        if report::accepts(&self.base(), "ground_source", source, is_valid, "GROUND_AUTO or GROUND_BAKE") {
            self.ground_source = source;
        }
    }

    #[func]
    fn set_bake_bounds(&mut self, bounds: Aabb) {
        let is_valid =
            [bounds.position, bounds.size].map(crate::convert::to_core).into_iter().all(limits::is_in_range);
        let allowed = format_args!("a finite box within {} m of the origin", limits::DISTANCE);
        if report::accepts(&self.base(), "bake_bounds", bounds, is_valid, allowed) {
            self.bake_bounds = bounds;
        }
    }

    #[func]
    fn set_max_step_height(&mut self, height: f32) {
        if self.is_within("max_step_height", height, 0.0..=HIGHEST_STEP) {
            self.max_step_height = height;
        }
    }

    #[func]
    fn set_max_slope(&mut self, degrees: f32) {
        if self.is_within("max_slope", degrees, 1.0..=STEEPEST_SLOPE) {
            self.max_slope = degrees;
        }
    }

    #[func]
    fn set_tick_rate(&mut self, rate: i64) {
        if self.is_within("tick_rate", rate, TICK_RATES) {
            self.tick_rate = rate;
        }
    }

    #[func]
    fn set_thread_count(&mut self, count: i64) {
        if self.is_within("thread_count", count, 0..=MOST_THREADS) {
            self.thread_count = count;
            if self.world.is_started() {
                self.world.set_threads(count as usize);
            }
        }
    }
}

// Secondary `godot_api` blocks have to come after the primary one.
mod orders;
mod queries;

#[godot_api]
impl INode3D for CrowdManager {
    // Notifications leave `_ready` and `_process` to a script that extends this node.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().add_to_group(GROUP);
                if !Engine::singleton().is_editor_hint() {
                    self.base_mut().set_process_internal(true);
                    self.schedule_start();
                }
            }
            Node3DNotification::INTERNAL_PROCESS => self.schedule_frame(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::configuration_warnings(self.problems())
    }
}

impl CrowdManager {
    /// The managers in the same tree as `node`, in tree order.
    pub fn beside(node: &Node) -> Vec<Gd<Self>> {
        super::members(node, GROUP)
    }

    /// The first manager whose level holds `node`.
    pub fn serving(node: &Gd<Node>) -> Option<Gd<Self>> {
        Self::beside(node).into_iter().find(|manager| super::holds(&manager.bind().level_node(), node))
    }

    /// Where ground and zones are found.
    pub fn level_node(&self) -> Gd<Node> {
        self.get_level().unwrap_or_else(|| super::home(&self.to_gd().upcast()))
    }

    fn is_within<T: PartialOrd + std::fmt::Display>(
        &self,
        property: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> bool {
        let allowed = format_args!("a number from {} to {}", range.start(), range.end());
        report::accepts(&self.base(), property, &value, range.contains(&value), allowed)
    }

    /// The value of a call that went well. A refusal is printed, and gives `None`.
    fn checked<T>(&self, call: &str, outcome: Result<T, impl std::fmt::Display>) -> Option<T> {
        outcome.map_err(|problem| report::error(&self.base(), format_args!("{call}: {problem}"))).ok()
    }
}
