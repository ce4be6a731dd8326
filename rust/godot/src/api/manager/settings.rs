//! The properties as the settings that each part takes.

use std::ops::RangeInclusive;

use gentio_core::{Clustering, Corpses, Detail, OpenWorld, WalkingSide};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;

use super::CrowdManager;
use crate::api::crowd::StartSettings;
use crate::debug::{OverlaySettings, flags};
use crate::network::Sharing;
use crate::proxies::bodies::BodySettings;
use crate::proxies::promotion::PromotionSettings;
use crate::render::{Colouring, LayerSettings, Style};
use crate::scene::Sight;
use crate::scene::ground::GroundCosts;
use crate::scene::ground::{GroundSettings, GroundSource};

pub const LONGEST_STEPS: RangeInclusive<f32> = 0.0..=0.6;
pub const CLUSTER_SIZES: RangeInclusive<i64> = 1..=1024;
pub const CLUSTER_ANGLES: RangeInclusive<f32> = 0.0..=90.0;
pub const SPEED_RATIOS: RangeInclusive<f32> = 1.0..=4.0;
pub const CLUSTER_LENGTHS: RangeInclusive<f32> = 0.0..=20.0;
pub const PIXELS: RangeInclusive<f32> = 0.01..=100_000.0;
pub const BUDGETS: RangeInclusive<f32> = 0.0..=10_000.0;

/// By the value of `ground_source`, of `lod_clustering`, of `walking_side`, of `debug_view` and of `cast_shadow`.
pub const GROUND_SOURCES: [GroundSource; 3] = [GroundSource::Auto, GroundSource::Bake, GroundSource::Regions];
pub const CLUSTERINGS: [Clustering; 3] = [Clustering::Auto, Clustering::Always, Clustering::Never];
pub const WALKING_SIDES: [WalkingSide; 2] = [WalkingSide::Right, WalkingSide::Left];
pub const COLOURINGS: [Colouring; 3] = [Colouring::Role, Colouring::Cluster, Colouring::Detail];
pub const SHADOW_SETTINGS: [ShadowCastingSetting; 4] = [
    ShadowCastingSetting::OFF,
    ShadowCastingSetting::ON,
    ShadowCastingSetting::DOUBLE_SIDED,
    ShadowCastingSetting::SHADOWS_ONLY,
];

// The editor's help shows a constant's value as it is written, so the manager's are numbers.
const _: () = assert!(
    CrowdManager::DEBUG_DRAW_ROUTES == flags::ROUTES
        && CrowdManager::DEBUG_DRAW_VELOCITIES == flags::VELOCITIES
        && CrowdManager::DEBUG_DRAW_CELLS == flags::CELLS
        && CrowdManager::DEBUG_DRAW_CLUSTERS == flags::CLUSTERS
        && CrowdManager::DEBUG_DRAW_DENSITY == flags::DENSITY
        && CrowdManager::DEBUG_DRAW_GROUND == flags::GROUND
        && CrowdManager::DEBUG_DRAW_PICKING == flags::PICKING
        && CrowdManager::DEBUG_DRAW_FOOTFALL == flags::FOOTFALL
        && CrowdManager::DEBUG_DRAW_TILES == flags::TILES
        && CrowdManager::DEBUG_DRAW_CLEARANCE == flags::CLEARANCE
);

impl CrowdManager {
    pub(super) fn corpses(&self) -> Corpses {
        Corpses { lifetime: self.corpse_lifetime, most: self.max_corpses as usize }
    }

    pub(super) fn open_world(&self) -> OpenWorld {
        OpenWorld { radius: self.population_radius, sight: self.draw_distance }
    }

    pub fn sight(&self) -> Sight {
        /// Metres, and the most of an open world's radius.
        const OF_OTHERS: (f32, f32) = (40.0, 0.7);
        let most = if self.population_radius > 0.0 { OF_OTHERS.1 * self.population_radius } else { f32::MAX };
        Sight { render_layers: self.render_layers as u32, of_others: OF_OTHERS.0.min(most) }
    }

    pub fn sharing(&self) -> Sharing {
        Sharing { keys: self.shared_data.clone(), props: self.shared_props.clone() }
    }

    pub fn start_settings(&self) -> StartSettings {
        StartSettings {
            seed: self.random_seed.cast_unsigned(),
            threads: self.thread_count as usize,
            is_warm: self.warm_start,
        }
    }

    pub fn ground_settings(&self) -> GroundSettings {
        let bounds = self.bake_bounds.abs();
        GroundSettings {
            source: GROUND_SOURCES[self.ground_source as usize],
            collision_mask: self.bake_collision_mask as u32,
            bounds: (bounds.size.x > 0.0 && bounds.size.z > 0.0).then_some(bounds),
            step_height: self.max_step_height,
            slope: self.max_slope,
            costs: GroundCosts::new(&self.ground_costs),
            saved: self.baked_ground.clone(),
        }
    }

    pub fn body_settings(&self) -> BodySettings {
        BodySettings {
            count: self.physics_count as usize,
            distance: self.physics_distance,
            layers: self.physics_layers as u32,
            skips_promoted: self.promotion_hides_agent,
        }
    }

    pub fn promotion_settings(&self) -> PromotionSettings {
        PromotionSettings {
            scene: self.promotion_scene.clone(),
            count: self.promotion_count as usize,
            distance: self.promotion_distance,
            margin: self.promotion_margin,
            hides_agent: self.promotion_hides_agent,
        }
    }

    /// Milliseconds that each of a frame's `ticks` may take, or 0.
    pub fn tick_budget(&self, ticks: u64) -> f32 {
        if self.lod_enabled && !self.crowd.runner.is_lockstep() {
            self.frame_budget_ms / ticks as f32
        } else {
            0.0
        }
    }

    pub fn detail(&self) -> Detail {
        Detail {
            is_enabled: self.lod_enabled,
            full_distance: self.lod_full_distance,
            full_pixels: self.lod_full_pixels,
            longest_step: self.lod_longest_step,
            clustering: CLUSTERINGS[self.lod_clustering as usize],
            cluster_size: self.lod_cluster_size as u32,
            cluster_angle: self.lod_cluster_angle.to_radians(),
            cluster_speed_ratio: self.lod_cluster_speed_ratio,
            cluster_length: self.lod_cluster_length,
            ..Detail::REDUCED
        }
    }

    pub fn style(&self) -> Style {
        let limit = |metres: f32| if metres > 0.0 { metres } else { f32::INFINITY };
        let colouring = COLOURINGS[self.debug_view as usize];
        Style {
            is_of_cubes: self.appearance == Self::APPEARANCE_CUBES.into() || colouring != Colouring::Role,
            culls: self.lod_enabled,
            sight: self.sight(),
            colouring,
            layer: LayerSettings {
                shadow: SHADOW_SETTINGS[self.cast_shadow as usize],
                layers: self.render_layers as u32,
                material: self.material_override.clone(),
            },
            draw_distance: limit(self.draw_distance),
            shadow_distance: limit(self.shadow_distance),
            camera_fade: self.camera_fade_distance,
            tints: self.tint_by_role,
            triangles: self.triangle_budget as usize,
        }
    }

    pub fn overlay_settings(&self) -> OverlaySettings {
        OverlaySettings {
            flags: self.debug_draw,
            has_labels: self.debug_draw & i64::from(flags::CELLS) != 0,
            picked: self.debug_agent,
            blend: self.crowd.runner.clock().blend(),
        }
    }
}
