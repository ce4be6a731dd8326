//! The method that lays out zones.

use godot::prelude::*;

use super::CrowdManager;
use crate::api::frame;
use crate::convert::Options;
use crate::nodes::LcpZone;
use crate::report;
use crate::scene::generator;
use crate::scene::ground::Loading;

#[godot_api(secondary)]
impl CrowdManager {
    /// Adds `count` ordinary zones to the level, at once, and returns them. They lie on open ground that the
    /// population can reach, off dear ground, well apart from each other and from the zones that are there. If not all fit, a
    /// warning says so. The same level, zones and [member random_seed] give the same layout.
    ///
    /// `mix` weighs the presets, by name or by `PRESET_` constant of [LcpZone], as in `{park = 2, bar = 1}`.
    /// Homes and offices are doors in house fronts, as shops then are too.
    /// Empty, it is the first six alike. Before the start, the call waits while the ground is read.
    #[func(gd_self)]
    fn generate_zones(
        mut this: Gd<Self>,
        count: i64,
        #[opt(default = &Options::none())] mix: Options,
    ) -> Array<Gd<LcpZone>> {
        let begun =
            generator::read_mix(count, &mix.0).and_then(|kinds| Ok((kinds, level_to_lay_out(&this)?)));
        if !this.is_instance_valid() {
            return Array::new();
        }
        let (level, outcome) = {
            let manager = &mut *this.bind_mut();
            let (host, seed) = (manager.host(), manager.random_seed);
            let outcome =
                begun.and_then(|(kinds, loading)| manager.crowd.lay_out(&host, loading, &kinds, count, seed));
            (host.level, outcome)
        };
        let Some(zones) = this.bind().checked("generate_zones", outcome) else { return Array::new() };
        if zones.len() < count as usize {
            let problem = format_args!(
                "generate_zones: there is room for only {} of {count} zones. Ask for fewer, or give the level more \
                 open ground",
                zones.len()
            );
            report::warning(this.upcast_ref(), problem);
        }
        generator::add_to(level, zones)
    }
}

/// None once the crowd has started. It may run scripts.
fn level_to_lay_out(this: &Gd<CrowdManager>) -> Result<Option<Box<Loading>>, String> {
    let (host, is_started) = (this.bind().host(), this.bind().snapshot().is_started());
    if !host.node.is_inside_tree() || !host.level.is_inside_tree() {
        return Err("it or its level is not in the scene tree. Add them first".into());
    }
    (!is_started).then(|| frame::ground::load(this.clone())).transpose()
}
