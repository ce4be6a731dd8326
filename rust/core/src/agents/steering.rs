//! The choice of a steering model.

use serde::{Deserialize, Serialize};

/// How a role finds its way among others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Steering {
    /// Fitted to recordings of real crowds.
    #[default]
    Anticipation,
    /// Helbing and Molnár's, along the route.
    SocialForces,
    /// Reynolds's steering, with those of one role as a flock.
    Flocking,
    /// Social forces along a route that bends round moving obstacles. Some people are pushy.
    Elastic,
}

impl Steering {
    pub const ALL: [Self; 4] = [Self::Anticipation, Self::SocialForces, Self::Flocking, Self::Elastic];
}
