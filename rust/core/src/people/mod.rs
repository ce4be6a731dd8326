//! Who people are: roles, bodies and walking speed.

mod body;
mod forecast;
mod growth;
mod personality;
mod role;
mod speed;
mod table;

pub use body::{Body, Sex, Traits};
pub use forecast::Forecast;
pub use personality::Personality;
pub use role::{Companionship, Role, unknown_role};
pub use speed::SpeedModel;
pub(crate) use table::RoleTable;
