//! The constants, signals and setters of `CrowdManager`, which gdext wants in one block.

use gentio_core::{Player, Setting, limits};
use godot::classes::Engine;
use godot::prelude::*;

use super::settings::*;
use super::*;
use crate::api::frame;
use crate::convert;
use crate::nodes::LcpZone;
use crate::proxies::{bodies, promotion};
use crate::scene::Startup;

#[godot_api]
impl CrowdManager {
    /// Boxes, coloured by role and sized by body.
    #[constant]
    pub const APPEARANCE_CUBES: i32 = 0;
    /// Animated figures: the built-in ones, or a role's [member AgentRole.characters].
    #[constant]
    pub const APPEARANCE_HUMANOIDS: i32 = 1;

    /// The face follows what the person is doing.
    #[constant]
    pub const EXPRESSION_AUTO: i32 = 0;
    /// A face at rest.
    #[constant]
    pub const EXPRESSION_CALM: i32 = 1;
    /// A smile.
    #[constant]
    pub const EXPRESSION_HAPPY: i32 = 2;
    /// A frown.
    #[constant]
    pub const EXPRESSION_ANNOYED: i32 = 3;
    /// Wide eyes and an open mouth.
    #[constant]
    pub const EXPRESSION_AFRAID: i32 = 4;

    /// The level's navigation regions, or a bake if it has none. Regions that cover under half of it only mark a
    /// bake, if each has a cost or is off the first layer, or if most zones lie outside them.
    #[constant]
    pub const GROUND_AUTO: i32 = 0;
    /// Always a bake. Regions that lie on it only mark its cost and layers.
    #[constant]
    pub const GROUND_BAKE: i32 = 1;
    /// Always the navigation regions, and the navigation tiles of GridMaps.
    #[constant]
    pub const GROUND_REGIONS: i32 = 2;

    /// People keep to the right.
    #[constant]
    pub const SIDE_RIGHT: i32 = 0;
    /// People keep to the left.
    #[constant]
    pub const SIDE_LEFT: i32 = 1;

    /// Clusters wherever they save more work than they cost.
    #[constant]
    pub const CLUSTERING_AUTO: i32 = 0;
    /// Clusters wherever their rules allow.
    #[constant]
    pub const CLUSTERING_ALWAYS: i32 = 1;
    /// No clusters.
    #[constant]
    pub const CLUSTERING_NEVER: i32 = 2;

    /// People look as [member appearance] says.
    #[constant]
    pub const DEBUG_VIEW_OFF: i32 = 0;
    /// Each cluster has a colour, and those in none are grey.
    #[constant]
    pub const DEBUG_VIEW_CLUSTERS: i32 = 1;
    /// Full detail is green, and the lesser grades are yellow, orange and red.
    #[constant]
    pub const DEBUG_VIEW_DETAIL: i32 = 2;

    /// The way ahead of each person who is going somewhere.
    #[constant]
    pub const DEBUG_DRAW_ROUTES: i32 = 1;
    /// An arrow from each person to where they will be in a second.
    #[constant]
    pub const DEBUG_DRAW_VELOCITIES: i32 = 2;
    /// Each zone's shape, cell, name and number of visitors.
    #[constant]
    pub const DEBUG_DRAW_CELLS: i32 = 4;
    /// A line from each member of a cluster to its stand-in.
    #[constant]
    pub const DEBUG_DRAW_CLUSTERS: i32 = 8;
    /// A heat map: blue where there are few, green at 0.5 people a square metre, yellow at 1 and red from 2.
    #[constant]
    pub const DEBUG_DRAW_DENSITY: i32 = 16;
    /// The ground that the population can reach in turquoise, and each island in a hatched colour of its own.
    #[constant]
    pub const DEBUG_DRAW_GROUND: i32 = 32;
    /// A left click in the game sets [member debug_agent] to the person under the pointer.
    #[constant]
    pub const DEBUG_DRAW_PICKING: i32 = 64;
    /// The tiles of the ground, each in a colour of its own with its triangles. A change rebuilds only its tiles.
    #[constant]
    pub const DEBUG_DRAW_TILES: i32 = 128;
    /// Narrow gaps and low ceilings: red where an adult does not fit, yellow where only just, and blue where a giant
    /// does not.
    #[constant]
    pub const DEBUG_DRAW_CLEARANCE: i32 = 256;
    /// A heat map of where people have walked since it was turned on, from blue for the least to red for the most.
    #[constant]
    pub const DEBUG_DRAW_FOOTFALL: i32 = 512;

    /// The ground is ready and the population placed.
    #[signal]
    fn started();

    /// The crowd could not start. Fix what `reason` names, then call [method restart].
    #[signal]
    fn start_failed(reason: GString);

    /// Someone joined the crowd.
    #[signal]
    fn agent_spawned(id: i64);

    /// Someone left the crowd. The id is already stale.
    #[signal]
    fn agent_removed(id: i64);

    /// Someone has carried out [method send], [method send_each] or [method visit]: they have settled at the target,
    /// or begun their stay at the zone. Each such order ends in either this or [signal agent_order_failed], unless a
    /// script replaces it, or releases or despawns them.
    #[signal]
    fn agent_arrived(id: i64);

    /// Someone's [method send], [method send_each] or [method visit] has failed: there is no way, they got no nearer
    /// for a while, or something such as an alarm cut it short. [method get_orders] says which.
    #[signal]
    fn agent_order_failed(id: i64);

    /// Someone began a stay at `zone`, which is null if it has been freed since.
    #[signal]
    fn agent_entered_zone(id: i64, zone: Gd<LcpZone>);

    /// Someone ended a stay at `zone`, which is null if it has been freed.
    #[signal]
    fn agent_left_zone(id: i64, zone: Gd<LcpZone>);

    /// All of a script's group are in their places: for the first time, or again after it had broken up.
    #[signal]
    fn group_formed(group: i64);

    /// These people heard a [method broadcast].
    #[signal]
    fn message_received(topic: StringName, ids: PackedInt64Array);

    /// `node`, an instance of [member promotion_scene], now stands in for someone.
    #[signal]
    fn agent_promoted(id: i64, node: Gd<Node3D>);

    /// Someone is back in the crowd, or gone. `node` goes back to the pool, and is null if it was freed.
    #[signal]
    fn agent_demoted(id: i64, node: Gd<Node3D>);

    /// Someone has played the clip of [method play_once] to its end. One that another or a fall cuts short gives no signal.
    #[signal]
    fn clip_finished(id: i64, clip: StringName);
    /// Each of `ids` is within reach of the person at the same place in `targets` or, where that is -1, of the node that they
    /// chase. Each attacker comes about once a second. See [method hunt] and [method chase].
    #[signal]
    fn agents_in_reach(ids: PackedInt64Array, targets: PackedInt64Array);
    /// `node`, a body of the group `gentio_player`, has knocked someone down at `speed` metres a second. It is null if it has
    /// been freed. See [member physics_hit_speed].
    #[signal]
    fn agent_hit(id: i64, node: Gd<Node3D>, speed: f32);
    /// `node`, of the group `gentio_player`, has jostled someone, who flinches and looks. It comes for one person at most every 2 s.
    #[signal]
    fn agent_bumped(id: i64, node: Gd<Node3D>);
    /// People walk on a new ground, as regions, links or standing outlines have changed.
    #[signal]
    fn ground_changed();

    #[func]
    pub fn get_level(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.chosen_level?).ok()
    }

    /// Sets [member level] to a node, or to `null`.
    #[func]
    fn set_level(&mut self, level: Variant) {
        if let Some(level) = self.checked("set_level", convert::node_in("level", &level)) {
            self._set_level(level);
        }
    }

    #[func]
    pub fn _set_level(&mut self, level: Option<Gd<Node>>) {
        self.chosen_level = level.map(|level| level.instance_id());
    }

    #[func]
    pub fn set_population(&mut self, count: i64) {
        self.read_marks();
        if report::accepts_within(&self.base(), "population", count, 0..=limits::PEOPLE as i64)
            && (self.crowd.runner.is_replica()
                || !self.snapshot().is_started()
                || self.crowd.populate(&self.host(), count))
        {
            self.population = count;
        }
    }

    #[func]
    pub fn set_population_radius(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "population_radius", metres, limits::POPULATION_RADIUS) {
            self.population_radius = metres;
            self.crowd.runner.submit(Setting::OpenWorld(self.open_world()));
        }
    }

    #[func]
    pub fn set_company_share(&mut self, share: f32) {
        if report::accepts_within(&self.base(), "company_share", share, 0.0..=1.0)
            && self.crowd.runner.apply(Setting::CompanyShare(share)).is_ok()
        {
            self.company_share = share;
        }
    }

    #[func]
    pub fn set_walking_side(&mut self, side: i64) {
        let is_valid = (0..WALKING_SIDES.len() as i64).contains(&side);
        if report::accepts(&self.base(), "walking_side", side, is_valid, "a SIDE_ constant") {
            self.walking_side = side;
            self.crowd.runner.submit(Setting::WalkingSide(WALKING_SIDES[side as usize]));
        }
    }

    #[func]
    pub fn get_time_of_day(&self) -> f64 {
        self.hour_in_scene.unwrap_or_else(|| self.crowd.runner.summary().hour).unwrap_or(-1.0)
    }

    #[func]
    pub fn set_time_of_day(&mut self, hour: f64) {
        if report::accepts(
            &self.base(),
            "time_of_day",
            hour,
            hour.is_finite(),
            "an hour from 0 to 24, or -1 for no clock",
        ) {
            self.crowd.runner.submit(Setting::Hour((hour >= 0.0).then_some(hour)));
            self.hour_in_scene = self.hour_in_scene.map(|_| self.crowd.runner.summary().hour);
        }
    }

    #[func]
    pub fn get_day_length(&self) -> f32 {
        self.crowd.runner.summary().day_length
    }

    #[func]
    pub fn set_day_length(&mut self, seconds: f32) {
        let is_valid = self.crowd.runner.apply(Setting::DayLength(seconds)).is_ok();
        report::accepts(
            &self.base(),
            "day_length",
            seconds,
            is_valid,
            "1 s or more, or to 0 to stop the clock",
        );
    }

    #[func]
    pub fn set_physics_count(&mut self, people: i64) {
        if report::accepts_within(&self.base(), "physics_count", people, 0..=bodies::MOST) {
            self.physics_count = people;
        }
    }

    #[func]
    pub fn set_physics_distance(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "physics_distance", metres, 0.0..=limits::DISTANCE) {
            self.physics_distance = metres;
        }
    }

    #[func]
    pub fn set_physics_hit_speed(&mut self, speed: f32) {
        if report::accepts_within(&self.base(), "physics_hit_speed", speed, 0.0..=Player::FASTEST) {
            self.physics_hit_speed = speed;
        }
    }

    #[func]
    pub fn set_corpse_lifetime(&mut self, seconds: f32) {
        if report::accepts_within(&self.base(), "corpse_lifetime", seconds, limits::SECONDS) {
            self.corpse_lifetime = seconds;
            self.crowd.runner.submit(Setting::Corpses(self.corpses()));
        }
    }

    #[func]
    pub fn set_max_corpses(&mut self, people: i64) {
        if report::accepts_within(&self.base(), "max_corpses", people, 0..=limits::PEOPLE as i64) {
            self.max_corpses = people;
            self.crowd.runner.submit(Setting::Corpses(self.corpses()));
        }
    }

    #[func]
    pub fn set_promotion_count(&mut self, people: i64) {
        if report::accepts_within(&self.base(), "promotion_count", people, 0..=promotion::MOST as i64) {
            self.promotion_count = people;
        }
    }

    #[func]
    pub fn set_promotion_distance(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "promotion_distance", metres, 0.0..=limits::DISTANCE) {
            self.promotion_distance = metres;
        }
    }

    #[func]
    pub fn set_promotion_margin(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "promotion_margin", metres, 0.0..=limits::DISTANCE) {
            self.promotion_margin = metres;
        }
    }

    #[func]
    pub fn set_appearance(&mut self, appearance: i64) {
        let is_valid =
            [Self::APPEARANCE_CUBES, Self::APPEARANCE_HUMANOIDS].map(i64::from).contains(&appearance);
        let allowed = "APPEARANCE_HUMANOIDS or APPEARANCE_CUBES";
        if report::accepts(&self.base(), "appearance", appearance, is_valid, allowed) {
            self.appearance = appearance;
        }
    }

    #[func]
    pub fn set_triangle_budget(&mut self, triangles: i64) {
        if report::accepts_within(&self.base(), "triangle_budget", triangles, 0..=i32::MAX.into()) {
            self.triangle_budget = triangles;
        }
    }

    #[func]
    pub fn set_cast_shadow(&mut self, setting: i64) {
        let is_valid = (0..SHADOW_SETTINGS.len() as i64).contains(&setting);
        let allowed = "a SHADOW_CASTING_SETTING_ constant of GeometryInstance3D";
        if report::accepts(&self.base(), "cast_shadow", setting, is_valid, allowed) {
            self.cast_shadow = setting;
        }
    }

    #[func]
    pub fn set_shadow_distance(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "shadow_distance", metres, 0.0..=limits::DISTANCE) {
            self.shadow_distance = metres;
        }
    }

    #[func]
    pub fn set_camera_fade_distance(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "camera_fade_distance", metres, 0.0..=limits::DISTANCE) {
            self.camera_fade_distance = metres;
        }
    }

    #[func]
    pub fn set_draw_distance(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "draw_distance", metres, 0.0..=limits::DISTANCE) {
            self.draw_distance = metres;
            self.crowd.runner.submit(Setting::OpenWorld(self.open_world()));
        }
    }

    #[func]
    pub fn set_ground_source(&mut self, source: i64) {
        let is_valid = (0..GROUND_SOURCES.len() as i64).contains(&source);
        if report::accepts(&self.base(), "ground_source", source, is_valid, "a GROUND_ constant") {
            self.ground_source = source;
        }
    }

    #[func]
    pub fn set_bake_bounds(&mut self, bounds: Aabb) {
        let is_valid =
            [bounds.position, bounds.size].map(convert::to_core).into_iter().all(limits::is_in_range);
        let allowed = format_args!("a finite box within {} m of the origin", limits::DISTANCE);
        if report::accepts(&self.base(), "bake_bounds", bounds, is_valid, allowed) {
            self.bake_bounds = bounds;
        }
    }

    #[func]
    pub fn set_max_step_height(&mut self, height: f32) {
        if report::accepts_within(&self.base(), "max_step_height", height, 0.0..=HIGHEST_STEP) {
            self.max_step_height = height;
        }
    }

    #[func]
    pub fn set_ground_costs(&mut self, costs: VarDictionary) {
        self.ground_costs = costs;
        if !Engine::singleton().is_editor_hint() {
            if self.snapshot().is_started() {
                frame::ground::call_at(self, "process_frame", frame::ground::rebake);
            } else if matches!(
                self.crowd.startup,
                Startup::Baking(_) | Startup::Tiling(_) | Startup::Tiled(_)
            ) {
                self.crowd.startup.interrupt();
            }
        }
    }

    #[func]
    pub fn set_max_slope(&mut self, degrees: f32) {
        if report::accepts_within(&self.base(), "max_slope", degrees, 1.0..=STEEPEST_SLOPE) {
            self.max_slope = degrees;
        }
    }

    #[func]
    pub fn _get_baked_ground(&self) -> PackedByteArray {
        self.baked_ground.clone()
    }

    #[func]
    pub fn _set_baked_ground(&mut self, bytes: PackedByteArray) {
        self.baked_ground = bytes;
    }

    #[func]
    pub fn get_tick_rate(&self) -> i64 {
        self.crowd.runner.clock().rate()
    }

    #[func]
    pub fn set_tick_rate(&mut self, rate: i64) {
        if report::accepts_within(&self.base(), "tick_rate", rate, TICK_RATES) {
            self.crowd.runner.clock_mut().set_rate(rate);
        }
    }

    #[func]
    pub fn set_thread_count(&mut self, count: i64) {
        if report::accepts_within(&self.base(), "thread_count", count, 0..=MOST_THREADS) {
            self.thread_count = count;
            if self.snapshot().is_started() {
                self.crowd.runner.submit(Setting::Threads(count as usize));
            }
        }
    }

    #[func]
    pub fn set_lod_full_distance(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "lod_full_distance", metres, 0.0..=limits::DISTANCE) {
            self.lod_full_distance = metres;
        }
    }

    #[func]
    pub fn set_lod_full_pixels(&mut self, pixels: f32) {
        if report::accepts_within(&self.base(), "lod_full_pixels", pixels, PIXELS) {
            self.lod_full_pixels = pixels;
        }
    }

    #[func]
    pub fn set_lod_longest_step(&mut self, seconds: f32) {
        if report::accepts_within(&self.base(), "lod_longest_step", seconds, LONGEST_STEPS) {
            self.lod_longest_step = seconds;
        }
    }

    #[func]
    pub fn set_lod_clustering(&mut self, clustering: i64) {
        let is_valid = (0..CLUSTERINGS.len() as i64).contains(&clustering);
        if report::accepts(&self.base(), "lod_clustering", clustering, is_valid, "a CLUSTERING_ constant") {
            self.lod_clustering = clustering;
        }
    }

    #[func]
    pub fn set_lod_cluster_size(&mut self, people: i64) {
        if report::accepts_within(&self.base(), "lod_cluster_size", people, CLUSTER_SIZES) {
            self.lod_cluster_size = people;
        }
    }

    #[func]
    pub fn set_lod_cluster_angle(&mut self, degrees: f32) {
        if report::accepts_within(&self.base(), "lod_cluster_angle", degrees, CLUSTER_ANGLES) {
            self.lod_cluster_angle = degrees;
        }
    }

    #[func]
    pub fn set_lod_cluster_speed_ratio(&mut self, ratio: f32) {
        if report::accepts_within(&self.base(), "lod_cluster_speed_ratio", ratio, SPEED_RATIOS) {
            self.lod_cluster_speed_ratio = ratio;
        }
    }

    #[func]
    pub fn set_lod_cluster_length(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "lod_cluster_length", metres, CLUSTER_LENGTHS) {
            self.lod_cluster_length = metres;
        }
    }

    #[func]
    pub fn set_frame_budget_ms(&mut self, milliseconds: f32) {
        if report::accepts_within(&self.base(), "frame_budget_ms", milliseconds, BUDGETS) {
            self.frame_budget_ms = milliseconds;
        }
    }

    #[func]
    pub fn get_lod_uses_cameras(&self) -> bool {
        !self.crowd.runner.is_lockstep()
    }

    #[func]
    pub fn set_lod_uses_cameras(&mut self, uses_cameras: bool) {
        if uses_cameras != self.get_lod_uses_cameras() {
            self.crowd.runner.submit(Setting::Lockstep(!uses_cameras));
            self.crowd.runner.submit(Setting::Load(None));
            self.crowd.scene.forget_viewpoints(&mut self.crowd.runner);
        }
    }

    #[func]
    pub fn get_replica(&self) -> bool {
        self.crowd.runner.is_replica()
    }

    #[func]
    pub fn set_replica(&mut self, is_replica: bool) {
        if is_replica != self.get_replica() {
            self.crowd.set_replica(is_replica);
            self.set_population(self.population);
        }
    }

    #[func]
    pub fn set_debug_history_ticks(&mut self, ticks: i64) {
        if report::accepts_within(
            &self.base(),
            "debug_history_ticks",
            ticks,
            0..=limits::HISTORY_TICKS as i64,
        ) {
            self.debug_history_ticks = ticks;
            self.crowd.runner.submit(Setting::History(ticks as usize));
        }
    }

    #[func]
    pub fn set_debug_view(&mut self, view: i64) {
        let is_valid = (0..COLOURINGS.len() as i64).contains(&view);
        if report::accepts(&self.base(), "debug_view", view, is_valid, "a DEBUG_VIEW_ constant") {
            self.debug_view = view;
        }
    }
}
