//! Who people are: roles, bodies and walking speed; the hot record that every tick touches; and what shows of them.

mod body;
mod clip;
mod fall;
mod forecast;
mod growth;
mod identity;
mod odometer;
mod personality;
pub(crate) mod quota;
mod role;
mod routine;
mod speed;
mod steering;
mod table;
mod walker;

pub use body::{Body, Sex, Traits};
pub use clip::{Cue, CuedClip, Mood, Prop, STANDARD_CLIPS, Stance};
pub(crate) use fall::Condition;
pub use fall::{Fall, FallEnd};
pub use forecast::Forecast;
pub(crate) use identity::Identity;
pub(crate) use odometer::StepCounter;
pub use odometer::{Movement, Odometer, RUN_SPEED, STILL_SPEED, full_stride_speed};
pub use personality::Personality;
pub(crate) use role::plain;
pub use role::{AlarmResponse, Companionship, Role, is_same_word, unknown_role};
pub use routine::Routine;
pub(crate) use routine::Slot;
pub use speed::SpeedModel;
pub use steering::Steering;
pub(crate) use table::{RoleTable, Row};
pub use walker::{COARSEST, Grade};
pub(crate) use walker::{FARTHEST, Gait, Intent, Ride, Walker};
