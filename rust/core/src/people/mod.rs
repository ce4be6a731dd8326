//! Who people are: roles, bodies and walking speed.

mod body;
mod forecast;
mod growth;
mod personality;
pub(crate) mod quota;
mod role;
mod speed;
mod table;

pub use body::{Body, Sex, Traits};
pub use forecast::Forecast;
pub use personality::Personality;
pub(crate) use role::plain;
pub use role::{Companionship, Role, is_same_word, unknown_role};
pub use speed::SpeedModel;
pub(crate) use table::{RoleTable, Row};
