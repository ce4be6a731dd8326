//! `CrowdManager`: its properties. Its methods are in the modules, by topic.

mod action;
mod crossings;
mod generator;
mod ground;
mod groups;
mod lifetime;
mod looks;
mod messages;
mod nearby;
mod needs;
mod network;
mod orders;
mod proxies;
mod queries;
mod recorder;
mod saves;
mod settings;
mod traits;

use gentio_core::{COMPANY_SHARE, Corpses, Detail, Snapshot, threads};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D, Material, Mesh, PackedScene, SceneTree};
use godot::prelude::*;

use super::crowd::Crowd;
use super::frame::{self, Schedule};
use crate::debug::monitors::{self, Reading};
use crate::nodes::managers;
use crate::scene::{Host, problems};
use crate::{device, report, tree};

/// Stands for an id where there is no person, group or alarm.
pub const NOBODY: i64 = -1;
const TICK_RATES: std::ops::RangeInclusive<i64> = 1..=240;
const MOST_THREADS: i64 = 256;
/// Metres. A higher step would join a floor to the one above it.
const HIGHEST_STEP: f32 = 1.5;
/// Degrees. Feet find no surface on a steeper face.
const STEEPEST_SLOPE: f32 = 70.0;

/// Fills a level with a crowd.
///
/// Add it to a level, add some [LcpZone] nodes and press play. People walk on the level's
/// [NavigationRegion3D] nodes or on a bake of its colliders, meshes, CSG, GridMaps and terrains.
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
    #[var(get, set = _set_level)]
    level: PhantomVar<Option<Gd<Node>>>,

    /// How many people are placed at the start, split by the roles' shares. Setting it in play adds or
    /// removes the difference, where no camera sees it if that can be done.
    #[export(range = (0.0, 20000.0, 1.0, or_greater, suffix = "people"))]
    #[var(set)]
    #[init(val = 800)]
    pub(crate) population: i64,
    /// Above 0, the population is kept within this many metres of the cameras and of the nodes in the group `gentio_focus`:
    /// those who are left behind go, and others come, where no camera sees it. Those with an order or with data stay.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    pub(super) population_radius: f32,

    /// The same seed, level and orders give the same crowd. It is read at the start and at [method restart].
    #[export]
    random_seed: i64,

    /// If false, time passes only through [method advance].
    #[export]
    #[init(val = true)]
    playing: bool,

    /// The share of the population that walks in pairs, families and knots of friends. It counts for those who
    /// are placed after it is set.
    #[export_group(name = "Life")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = COMPANY_SHARE)]
    pub(super) company_share: f32,

    /// If true, the first frame looks like the town minutes later: the zones are already visited, by the
    /// population and by the people of sources. It is read at the start and at [method restart].
    #[export]
    #[init(val = true)]
    warm_start: bool,

    /// The side of a street or a corridor that people keep to: [constant SIDE_RIGHT] or [constant SIDE_LEFT].
    #[export(enum = (Right = 0, Left = 1))]
    #[var(set)]
    walking_side: i64,

    /// The clock, in hours from 0 to 24, by which zones open, close and draw more or less. At -1 there is none,
    /// and every zone is open at its plain interests. A game may set it in every frame. A jump of over half an hour
    /// puts people where their [member AgentRole.schedule] would have them.
    #[export(range = (-1.0, 24.0, 0.25, suffix = "h"))]
    #[var(get, set)]
    time_of_day: PhantomVar<f64>,

    /// Seconds in which [member time_of_day] goes round once; with 0 it stands. A clock that was never set begins at 8.
    #[export(range = (0.0, 3600.0, 1.0, or_greater, suffix = "s"))]
    #[var(get, set)]
    day_length: PhantomVar<f32>,

    /// The most people who have a physics body: those nearest to the nodes in the group `gentio_player`.
    #[export_group(name = "Physics", prefix = "physics_")]
    #[export(range = (0.0, 256.0, 1.0, or_greater, suffix = "people"))]
    #[var(set)]
    #[init(val = 32)]
    physics_count: i64,

    /// Only those within this many metres of such a node have one.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 8.0)]
    physics_distance: f32,

    /// The collision layers that those bodies are on.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    physics_layers: i64,

    /// A physics body in that group knocks down whoever it would throw at this many metres a second: a car from about this
    /// speed, and a runner from twice that. With 0 it never does, and people stop it.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 3.5)]
    pub(super) physics_hit_speed: f32,
    /// Seconds after which the dead are removed, once no camera sees them. With 0 they stay.
    #[export_group(name = "Corpses")]
    #[export(range = (0.0, 600.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Corpses::USUAL.lifetime)]
    corpse_lifetime: f32,
    /// Past so many dead, the oldest are removed: those whom no camera sees first.
    #[export(range = (0.0, 20000.0, 1.0, or_greater, suffix = "people"))]
    #[var(set)]
    #[init(val = Corpses::USUAL.most as i64)]
    max_corpses: i64,
    /// An instance of this scene stands in for each person who is promoted. Its root is a [Node3D] at the feet
    /// that faces +Z. If it has them, `_on_promoted(crowd, id)` and `_on_demoted()` are called on it.
    #[export_group(name = "Promotion", prefix = "promotion_")]
    #[export]
    promotion_scene: Option<Gd<PackedScene>>,

    /// The most people who are promoted for being near a node in the group `gentio_player`.
    #[export(range = (0.0, 64.0, 1.0, or_greater, suffix = "people"))]
    #[var(set)]
    #[init(val = 8)]
    promotion_count: i64,

    /// How many metres are near.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 4.0)]
    promotion_distance: f32,

    /// Metres beyond [member promotion_distance] at which they return to the crowd.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    promotion_margin: f32,

    /// If false, the crowd goes on drawing those who are promoted, so that the scene need only add to them.
    #[export]
    #[init(val = true)]
    promotion_hides_agent: bool,

    /// How people are drawn: [constant APPEARANCE_HUMANOIDS] or [constant APPEARANCE_CUBES].
    #[export_group(name = "Drawing")]
    #[export(enum = (Cubes = 0, Humanoids = 1))]
    #[var(set)]
    #[init(val = Self::APPEARANCE_HUMANOIDS.into())]
    appearance: i64,

    /// Dresses humanoids in the colour of their role.
    #[export]
    tint_by_role: bool,

    /// The most triangles that the humanoids' meshes take in one view, with each shadow counted four times. Past
    /// it, reduced meshes and impostors begin nearer. Impostors, at two triangles each, come on top. On a
    /// phone it is 150,000 unless it is set.
    #[export(range = (0.0, 4_000_000.0, 1000.0, or_greater))]
    #[var(set)]
    #[init(val = if device::is_phone() { 150_000 } else { 450_000 })]
    triangle_budget: i64,

    /// As [member GeometryInstance3D.cast_shadow].
    #[export(enum = (Off = 0, On = 1, DoubleSided = 2, ShadowsOnly = 3))]
    #[var(set)]
    #[init(val = 1)]
    cast_shadow: i64,

    /// People further than this many metres from every camera cast no shadow. 0 is no limit. On a phone it is
    /// 25 unless it is set.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = if device::is_phone() { 25.0 } else { 0.0 })]
    shadow_distance: f32,

    /// People further than this many metres from every camera are not drawn. 0 is no limit.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    draw_distance: f32,

    /// Humanoids fade out within this many metres of a camera with perspective, and are gone at half of that. Their
    /// shadows stay. 0 turns it off.
    #[export(range = (0.0, 5.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.6)]
    camera_fade_distance: f32,

    /// As [member VisualInstance3D.layers].
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: i64,

    /// As [member GeometryInstance3D.material_override]. For humanoids, a [ShaderMaterial] starts from a copy of
    /// `addons/gentio/shaders/crowd.gdshader`; one of Godot's own materials gives them its colour and finish.
    #[export]
    material_override: Option<Gd<Material>>,

    /// [constant GROUND_AUTO], [constant GROUND_BAKE] or [constant GROUND_REGIONS].
    #[export_group(name = "Ground")]
    #[export(enum = (Auto = 0, Bake = 1, Regions = 2))]
    #[var(set)]
    ground_source: i64,

    /// From the name of a GridMap item, a group or a material to what a metre of it counts for in a route, such as
    /// `{"road*": 6.0}`. `*` stands for any letters, and letter case does not matter. Other ground costs 1. People keep
    /// to cheap ground and cross what costs 2 or more briskly, and [method generate_zones] keeps off dear ground.
    /// Assigning it in play reads the level again, as [method rebake] does.
    #[export]
    #[var(set)]
    ground_costs: VarDictionary,

    /// The bake leaves out bodies on none of these physics layers, and their meshes.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX.into())]
    bake_collision_mask: i64,

    /// The global box that is baked, in metres. With no size it is the whole level, and of one over
    /// 0.25 km² the far parts are baked when someone needs them.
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

    /// People heed the obstacles that are on any of these layers, as [member NavigationAgent3D.avoidance_mask].
    #[export]
    #[var(hint = LAYERS_AVOIDANCE)]
    #[init(val = u32::MAX.into())]
    avoidance_mask: i64,

    // What Bake Ground saved.
    #[export(storage)]
    #[var(rename = _baked_ground, get = _get_baked_ground, set = _set_baked_ground)]
    baked_ground: PackedByteArray,

    /// Ticks of the simulation in a second. Drawing interpolates between them.
    #[export_group(name = "Simulation")]
    #[export(range = (*TICK_RATES.start() as f64, *TICK_RATES.end() as f64, 1.0, suffix = "Hz"))]
    #[var(get, set)]
    tick_rate: PhantomVar<i64>,

    /// Threads that run a tick; 0 picks for the machine. The result does not depend on it.
    #[export(range = (0.0, 32.0, 1.0, or_greater))]
    #[var(set)]
    thread_count: i64,

    /// Simulates less where it shows less: far from the cameras and from the nodes in the groups
    /// `gentio_focus` and `gentio_player`. With neither, that is everywhere. Cubes that no camera sees are then not drawn.
    #[export_group(name = "Level of Detail", prefix = "lod_")]
    #[export]
    #[init(val = true)]
    lod_enabled: bool,

    /// If false, only the nodes in the groups `gentio_focus` and `gentio_player` set the simulation's detail, and nothing in it
    /// depends on this machine's cameras, frames or speed. Peers that give the same commands then stay in step: see
    /// [method get_state_hash].
    #[export]
    #[var(get, set)]
    lod_uses_cameras: PhantomVar<bool>,
    /// Within this many metres of a camera or of a node in those groups, people have full detail,
    /// seen or not. Each doubling of it is one grade less, down to the fourth.
    #[export(range = (0.0, 100.0, 0.5, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Detail::REDUCED.full_distance)]
    lod_full_distance: f32,

    /// Where an adult is this many pixels high on a screen, people have full detail. Each halving is one grade less.
    #[export(range = (1.0, 200.0, 1.0, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = Detail::REDUCED.full_pixels)]
    lod_full_pixels: f32,

    /// The most seconds between steps at the least grade of detail. It is doubled for those who are twice as far
    /// off again. With 0, everyone is stepped at every tick.
    #[export(range = (0.0, *settings::LONGEST_STEPS.end() as f64, 0.01, suffix = "s"))]
    #[var(set)]
    #[init(val = Detail::REDUCED.longest_step)]
    lod_longest_step: f32,

    /// Whether people who walk alike are simulated as one: [constant CLUSTERING_AUTO],
    /// [constant CLUSTERING_ALWAYS] or [constant CLUSTERING_NEVER]. Those at full detail never are.
    #[export(enum = (Auto = 0, Always = 1, Never = 2))]
    #[var(set)]
    lod_clustering: i64,

    /// The most people in a cluster of the least important. Each grade above has half as many.
    #[export(range = (1.0, 64.0, 1.0, or_greater, suffix = "people"))]
    #[var(set)]
    #[init(val = Detail::REDUCED.cluster_size.into())]
    lod_cluster_size: i64,

    /// The most that the headings in a cluster differ, in degrees.
    #[export(range = (0.0, *settings::CLUSTER_ANGLES.end() as f64, 1.0, degrees))]
    #[var(set)]
    #[init(val = Detail::REDUCED.cluster_angle.to_degrees().round())]
    lod_cluster_angle: f32,

    /// The most that the fastest speed in a cluster is, over the slowest.
    #[export(range = (1.0, *settings::SPEED_RATIOS.end() as f64, 0.01))]
    #[var(set)]
    #[init(val = Detail::REDUCED.cluster_speed_ratio)]
    lod_cluster_speed_ratio: f32,

    /// The most metres that a cluster measures along x or z.
    #[export(range = (0.0, *settings::CLUSTER_LENGTHS.end() as f64, 0.1, suffix = "m"))]
    #[var(set)]
    #[init(val = Detail::REDUCED.cluster_length)]
    lod_cluster_length: f32,

    /// Above 0, the detail rises and falls so that the ticks of a frame take about this many milliseconds.
    /// Runs then no longer repeat exactly. It needs [member lod_enabled].
    #[export(range = (0.0, 33.0, 0.1, or_greater, suffix = "ms"))]
    #[var(set)]
    frame_budget_ms: f32,

    /// If true, it simulates nobody, and shows the people whom [method apply_update] tells it of. Changing it removes everyone.
    /// A [CrowdSynchronizer] sets it on its clients.
    #[export_group(name = "Network")]
    #[export]
    #[var(get, set)]
    replica: PhantomVar<bool>,
    /// The keys of [method set_agent_data] whose values a server sends to its clients. No others are sent.
    #[export]
    shared_data: PackedStringArray,
    /// Meshes for [method set_prop] that have no file of their own. Server and clients list them in the same order.
    #[export]
    shared_props: Array<Option<Gd<Mesh>>>,

    /// Draws everyone as cubes that are coloured by cluster or by grade of detail.
    #[export_group(name = "Debug", prefix = "debug_")]
    #[export(enum = (Off = 0, Clusters = 1, Detail = 2))]
    #[var(set)]
    debug_view: i64,

    /// What is drawn over the level in a game and in the editor's preview: a sum of `DEBUG_DRAW_` constants.
    #[export(flags = (Routes = 1, Velocities = 2, Cells = 4, Clusters = 8, Density = 16, Ground = 32, Picking = 64, Tiles = 128, Clearance = 256, Footfall = 512))]
    debug_draw: i64,

    /// For so many ticks everyone's state is kept, at 24 bytes a person and tick, for [method find_difference].
    #[export(range = (0.0, 600.0, 1.0, or_greater, suffix = "ticks"))]
    #[var(set)]
    debug_history_ticks: i64,
    /// The id of the person whose body, state, goal and route are shown, and why they stand. It is -1 for
    /// nobody, and is not saved.
    #[var]
    #[init(val = NOBODY)]
    pub(crate) debug_agent: i64,

    chosen_level: Option<InstanceId>,
    #[init(val = Rid::Invalid)]
    chosen_map: Rid,
    /// During a preview, whose clock runs on, the time of day that is saved.
    pub(super) hour_in_scene: Option<Option<f64>>,
    pub(super) schedule: Schedule,
    pub(super) crowd: Crowd,
    base: Base<Node3D>,
}

// It needs a macro that the derive above defines.
mod interface;

#[godot_api]
impl INode3D for CrowdManager {
    // Notifications leave `_ready` and `_process` to a script that extends this node.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().add_to_group(managers::GROUP);
                if !Engine::singleton().is_editor_hint() {
                    monitors::add(sum_over_crowds);
                    self.base_mut().set_process_internal(true);
                    self.take_own_ids();
                    frame::start::enter(self);
                }
            }
            Node3DNotification::EXIT_TREE => {
                self.schedule.call_off();
                self.crowd.startup.interrupt();
                self.crowd.overlay.hide();
                if Self::beside(&self.base()).len() <= 1 {
                    monitors::remove();
                }
            }
            // A notification holds the borrow, so the frame runs once the tree's nodes have been processed.
            Node3DNotification::INTERNAL_PROCESS => {
                let delta = self.base().get_process_delta_time();
                let seconds = if self.playing && delta.is_finite() { delta.max(0.0) } else { 0.0 };
                let still_stands = self.schedule.ticket();
                self.run_deferred_gd(move |this| {
                    if still_stands() {
                        let may_overlap = this.bind().thread_count != 1 && threads::are_allowed();
                        frame::process(this, seconds, may_overlap);
                    }
                });
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let problems = problems::before_start(&self.host(), self.population);
        report::configuration_warnings(self.base().instance_id(), problems)
    }
}

impl CrowdManager {
    /// The managers in the same tree as `node`, in tree order.
    pub fn beside(node: &Node) -> Vec<Gd<Self>> {
        tree::members(node, managers::GROUP)
    }

    /// The first manager whose level holds `node`.
    pub fn serving(node: &Gd<Node>) -> Option<Gd<Self>> {
        managers::serving(node)?.try_cast().ok()
    }

    /// Every manager whose level holds `node`.
    pub fn all_serving(node: &Gd<Node>) -> Vec<Gd<Self>> {
        managers::all_serving(node).filter_map(|it| it.try_cast().ok()).collect()
    }

    /// The other managers of its level.
    pub(super) fn neighbours(&self) -> Vec<Gd<Self>> {
        let all = self.host().managers().into_iter().filter_map(|it| it.try_cast::<Self>().ok());
        all.filter(|it| *it != self.to_gd() && it.get_world_3d() == self.base().get_world_3d()).collect()
    }

    /// Has its ids differ from those of its neighbours, unless it has given some out.
    fn take_own_ids(&mut self) {
        let taken: Vec<_> = self.neighbours().iter().map(|it| it.bind().crowd.runner.id_range()).collect();
        if taken.contains(&self.crowd.runner.id_range()) {
            self.crowd.runner.set_id_range((0..).find(|it| !taken.contains(it)).unwrap_or_default());
        }
    }

    pub fn host(&self) -> Host {
        let node = self.to_gd().upcast::<Node3D>();
        let level = self.get_level().unwrap_or_else(|| tree::home(&node.clone().upcast()));
        Host { node, level, map: self.chosen_map, avoidance_mask: self.avoidance_mask as u32 }
    }

    fn read_marks(&mut self) {
        if self.base().is_inside_tree() {
            self.crowd.follow_shift();
            self.crowd.scene.read_marks(&self.host().node, self.sight(), &mut self.crowd.runner);
        }
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        self.crowd.runner.snapshot()
    }

    /// Gives a command that has no reply, and prints why it is refused.
    fn give(&mut self, call: &str, command: impl Into<gentio_core::Command>) {
        let outcome = self.crowd.runner.apply(command);
        self.checked(call, outcome);
    }

    /// The value of a call that went well. A refusal is printed, and gives `None`.
    pub(super) fn checked<T>(&self, call: &str, outcome: Result<T, impl std::fmt::Display>) -> Option<T> {
        outcome.map_err(|problem| report::error(&self.base(), format_args!("{call}: {problem}"))).ok()
    }
}

fn sum_over_crowds(read: &Reading) -> f64 {
    let tree = Engine::singleton().get_main_loop().and_then(|it| it.try_cast::<SceneTree>().ok());
    let managers = tree.and_then(|tree| tree.get_root()).map(|root| CrowdManager::beside(&root));
    managers.iter().flatten().map(|manager| read(&manager.bind().crowd.runner)).sum()
}
