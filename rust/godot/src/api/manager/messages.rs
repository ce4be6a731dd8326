//! Alarms and broadcasts.

use gentio_core::{Command, Selection};
use godot::prelude::*;

use super::{CrowdManager, NOBODY};
use crate::convert;
use crate::proxies::Message;

#[godot_api(secondary)]
impl CrowdManager {
    /// Until it is cleared, anyone within `radius` metres answers it as their [member AgentRole.alarm_response] says: by default
    /// they flee to an exit or, with none, away. They tell those within 4 m, never through a wall or a floor, and nobody who is
    /// further than `spread` metres from it. An order that is given after it is obeyed. Returns its id, or -1.
    #[func]
    fn raise_alarm(
        &mut self,
        position: Vector3,
        radius: f32,
        #[opt(default = f32::INFINITY)] spread: f32,
    ) -> i64 {
        self.crowd.follow_shift();
        let outcome = self.crowd.runner.apply(Command::RaiseAlarm {
            position: convert::to_core(position),
            radius,
            spread,
        });
        self.checked("raise_alarm", outcome).map_or(NOBODY, |reply| reply[0])
    }

    /// Its people calm down one by one, within 20 s, and go back to what they did. A journey that it cut short stays failed.
    #[func]
    fn clear_alarm(&mut self, alarm: i64) {
        self.give("clear_alarm", Command::ClearAlarm(alarm));
    }

    /// Those within `radius` metres hear of `topic` before the next tick: see [signal message_received] and
    /// [method CrowdBehavior._on_message].
    #[func]
    fn broadcast(&mut self, topic: StringName, position: Vector3, radius: f32) {
        self.crowd.follow_shift();
        if self
            .checked(
                "broadcast",
                self.snapshot().nearby().within_radius(convert::to_core(position), radius, &Selection::ALL),
            )
            .is_some()
        {
            self.crowd.proxies.behaviors.broadcast(Message { topic, position, radius });
        }
    }
}
