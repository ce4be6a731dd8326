//! What someone puts aside for an alarm, and goes back to after it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Attack, Errand, Follow, Prey, Task, Turn, Visit, visit};
use crate::agents::Walker;
use crate::nav::ground::Ground;

/// Metres by which the ground may have moved from where someone was told to stand.
const MOVED: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aside {
    /// Their own life, or an order that has failed.
    Nothing,
    Hold(Vec3),
    Follow(u32),
    Attack(Prey, f32),
    /// See [`Visit`].
    Visit {
        site: u32,
        beyond: Option<u16>,
        is_led: bool,
    },
}

impl Aside {
    pub(crate) fn of(task: Task, walker: &Walker, ground: &Ground) -> Self {
        match task {
            Task::Alarmed(own) => own.aside,
            Task::Hold(hold) => {
                Self::Hold(ground.point(ground.walkable(walker.size).trace(walker.spot, hold.home).end))
            }
            Task::Go(errand) if errand.is_return => Self::Hold(ground.point(errand.target)),
            Task::Follow(follow) => Self::Follow(follow.target),
            Task::Attack(attack) => Self::Attack(attack.prey, attack.reach),
            Task::Visit(it) if it.is_led || !it.is_ordered || it.is_staying() && it.beyond.is_none() => {
                Self::Visit { site: it.site, beyond: it.beyond, is_led: it.is_ordered }
            }
            _ => Self::Nothing,
        }
    }

    /// Whether it is a script's order, which stays open meanwhile.
    pub(crate) fn is_order(self) -> bool {
        matches!(self, Self::Hold(_) | Self::Follow(_) | Self::Attack(..))
    }

    /// With the sites that it names under their `new` numbers.
    pub(crate) fn renumbered(self, new: impl Fn(u32) -> Option<u32>) -> Self {
        let Self::Visit { site, beyond, is_led } = self else { return self };
        let beyond = beyond.and_then(|it| new(it.into())).map(|it| it as u16);
        new(site).map_or(Self::Nothing, |site| Self::Visit { site, beyond, is_led })
    }

    pub(super) fn take_up(self, turn: &mut Turn) {
        match self {
            Self::Nothing => turn.go_free(),
            Self::Hold(home) => {
                turn.switch_to(match turn.ground.nearest_reached(turn.walker.spot, home, MOVED) {
                    Some(spot) => Task::Go(Errand::back_to(spot)),
                    None => Task::hold(turn.resting_point(), None),
                })
            }
            Self::Follow(target) => turn.switch_to(Task::Follow(Follow { target })),
            Self::Attack(prey, reach) => turn.switch_to(Task::Attack(Attack::new(prey, reach))),
            Self::Visit { site, beyond, is_led: true } => {
                turn.switch_to(Task::Visit(Visit { beyond, ..Visit::led(site) }))
            }

            Self::Visit { site, .. } => visit::set_out_for(turn, site),
        }
    }
}
