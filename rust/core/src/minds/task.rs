//! What a person is doing.

use glam::Vec2;

use crate::ground::Spot;

/// Times are seconds since the crowd's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Task {
    /// From `restless_at` on they look further off for a place.
    Wander {
        direction: Vec2,
        restless_at: f64,
    },
    /// The stage ends at `until` at the latest.
    Visit {
        site: u32,
        stage: Stage,
        until: f64,
    },
    Go(Errand),
    /// `errand` is the one that brought them here.
    Hold {
        home: Vec2,
        errand: Option<Errand>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Approaching,
    /// In the queue, standing here.
    Waiting(Vec2),
    /// Room is kept for them.
    Entering,
    /// Inside, on their way to this point.
    Staying(Vec2),
}

/// An order to walk somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Errand {
    pub target: Spot,
    /// Metres from the target that count as being there.
    pub radius: f32,
    /// When the order was last given.
    pub given_at: f64,
}

impl Task {
    /// Seconds for which someone who has just become free looks only near by.
    const CONTENT: f64 = 6.0;

    pub fn wander(direction: Vec2, now: f64) -> Self {
        Self::Wander { direction, restless_at: now + Self::CONTENT }
    }

    /// The word for it in the public interface.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Wander { .. } => "wandering",
            Self::Visit { stage: Stage::Approaching, .. } => "approaching",
            Self::Visit { stage: Stage::Waiting(_), .. } => "waiting",
            Self::Visit { stage: Stage::Entering, .. } => "entering",
            Self::Visit { stage: Stage::Staying(_), .. } => "visiting",
            Self::Go(_) => "sent",
            Self::Hold { .. } => "holding",
        }
    }

    /// The order that they are carrying out, or have carried out and stand by.
    pub fn errand(&self) -> Option<Errand> {
        match *self {
            Self::Go(errand) => Some(errand),
            Self::Hold { errand, .. } => errand,
            _ => None,
        }
    }

    /// The site whose queue they are in.
    pub fn queues_at(&self) -> Option<u32> {
        self.site_if(|stage| matches!(stage, Stage::Waiting(_)))
    }

    /// The site whose capacity they count against.
    pub fn booked_at(&self) -> Option<u32> {
        self.site_if(|stage| matches!(stage, Stage::Entering | Stage::Staying(_)))
    }

    pub fn stays_at(&self) -> Option<u32> {
        self.site_if(|stage| matches!(stage, Stage::Staying(_)))
    }

    pub fn site_if(&self, holds: impl Fn(Stage) -> bool) -> Option<u32> {
        match *self {
            Self::Visit { site, stage, .. } => holds(stage).then_some(site),
            _ => None,
        }
    }
}
