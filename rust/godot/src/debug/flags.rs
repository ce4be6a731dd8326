//! What an overlay may show: the values of the manager's `DEBUG_DRAW_` constants.

pub const ROUTES: i32 = 1;
pub const VELOCITIES: i32 = 2;
pub const CELLS: i32 = 4;
pub const CLUSTERS: i32 = 8;
pub const DENSITY: i32 = 16;
pub const GROUND: i32 = 32;
pub const PICKING: i32 = 64;
pub const TILES: i32 = 128;
pub const CLEARANCE: i32 = 256;
pub const FOOTFALL: i32 = 512;
