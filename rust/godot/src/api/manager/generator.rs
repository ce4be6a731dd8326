//! The method that lays out zones.

use godot::prelude::*;

use super::CrowdManager;
use crate::convert::Options;
use crate::nodes::LcpZone;
use crate::report;
use crate::scene::generator;

#[godot_api(secondary)]
impl CrowdManager {
    /// Adds `count` ordinary zones to the level, at once, and returns them. They lie on open ground that the
    /// population can reach, well apart from each other and from the zones that are there. If not all fit, a
    /// warning says so. The same level, zones and [member random_seed] give the same layout.
    ///
    /// `mix` weighs the presets, by name or by `PRESET_` constant of [LcpZone], as in `{park = 2, bar = 1}`.
    /// Empty, it is all alike. Before the start, the call waits while the ground is read.
    #[func(gd_self)]
    fn generate_zones(
        mut this: Gd<Self>,
        count: i64,
        #[opt(default = &Options::none())] mix: Options,
    ) -> Array<Gd<LcpZone>> {
        let (level, outcome) = {
            let manager = &mut *this.bind_mut();
            let (host, settings, seed) = (manager.host(), manager.ground_settings(), manager.random_seed);
            let outcome = generator::read_mix(count, &mix.0)
                .and_then(|kinds| manager.crowd.lay_out(&host, &settings, &kinds, count, seed));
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
