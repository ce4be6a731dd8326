//! The constants of the default steering model.

/// The side of a street or a corridor that people keep to, and on which they pass those who come on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WalkingSide {
    #[default]
    Right,
    Left,
}

impl WalkingSide {
    pub(crate) fn sign(self) -> f32 {
        if self == Self::Right { 1.0 } else { -1.0 }
    }
}

/// How people behave among others. `cargo lab calibrate` fits the defaults to recordings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SteeringParams {
    /// Seconds of walking left free in front. Shorter gaps pass more people through a door.
    pub time_gap: f32,
    /// The distance at which someone stops behind another, in shoulder widths.
    pub spacing: f32,
    /// The width of the strip ahead in which others slow someone, to each side, in shoulder widths.
    pub lane: f32,
    /// People a square metre ahead at which someone has lost half of the speed that a crowd can take.
    pub crowding: f32,
    /// The share of their speed that a crowd alone never takes.
    pub shuffle: f32,
    /// Metres a second of drift to the emptier side, for each person a square metre that it has fewer.
    pub spread: f32,
    /// Metres a second with which someone leans away from a person at `spacing`.
    pub repulsion: f32,
    /// Metres beyond `spacing` at which that leaning ends.
    pub repulsion_range: f32,
    /// The distance at which oncoming and crossing people mean to pass, in shoulder widths.
    pub berth: f32,
    /// The time gap to an oncoming person, as a share of `time_gap`.
    pub oncoming_gap: f32,
    /// The distance kept from a wall, in half shoulder widths.
    pub wall_margin: f32,
    /// The share of their space that someone gives up once their patience is spent.
    pub squeeze: f32,
    /// 1 where people keep to the right, and -1 where they keep to the left.
    pub side: f32,
}

impl Default for SteeringParams {
    fn default() -> Self {
        Self {
            time_gap: 1.07,
            spacing: 0.66,
            lane: 0.56,
            crowding: 2.15,
            shuffle: 0.53,
            spread: 0.42,
            repulsion: 2.0,
            repulsion_range: 0.62,
            berth: 1.27,
            oncoming_gap: 0.23,
            wall_margin: 1.0,
            squeeze: 0.25,
            side: 1.0,
        }
    }
}
