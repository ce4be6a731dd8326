//! The settings of the level of detail, and what reports on it.

use std::ops::RangeInclusive;

use gentio_core::{Clustering, Detail};
use godot::prelude::*;

use crate::nodes::manager::*;
use crate::render::Colouring;

pub const LONGEST_STEPS: RangeInclusive<f32> = 0.0..=0.6;
pub const CLUSTER_SIZES: RangeInclusive<i64> = 1..=1024;
pub const CLUSTER_ANGLES: RangeInclusive<f32> = 0.0..=90.0;
pub const SPEED_RATIOS: RangeInclusive<f32> = 1.0..=4.0;
pub const CLUSTER_LENGTHS: RangeInclusive<f32> = 0.0..=20.0;
pub const PIXELS: RangeInclusive<f32> = 0.01..=100_000.0;
pub const BUDGETS: RangeInclusive<f32> = 0.0..=10_000.0;

/// By the value of `lod_clustering`, and of `debug_view`.
pub const CLUSTERINGS: [Clustering; 3] = [Clustering::Auto, Clustering::Always, Clustering::Never];
pub const COLOURINGS: [Colouring; 3] = [Colouring::Role, Colouring::Cluster, Colouring::Detail];

#[godot_api(secondary)]
impl CrowdManager {
    /// How the crowd is simulated just now: `grades`, the people at each of the four grades of detail from
    /// full to least; `clusters`, and `clustered`, the people in them; `stepped`, those whom the last tick
    /// moved. It looks at everyone, so do not call it in every frame of a large crowd.
    #[func]
    fn get_lod_stats(&self) -> VarDictionary {
        let (census, mut stats) = (self.world.census(), VarDictionary::new());
        stats.set("grades", &PackedInt64Array::from(census.grades.map(|count| count as i64)).to_variant());
        let stepped = self.world.profile().steps;
        for (key, count) in
            [("clusters", census.clusters), ("clustered", census.clustered), ("stepped", stepped)]
        {
            stats.set(key, count as i64);
        }
        stats
    }
}

impl CrowdManager {
    pub(crate) fn detail(&self) -> Detail {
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

    pub(crate) fn colouring(&self) -> Colouring {
        COLOURINGS[self.debug_view as usize]
    }
}
