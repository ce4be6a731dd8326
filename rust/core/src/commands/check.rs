//! What can be said of a command's arguments without a crowd.

use glam::Vec3;

use super::{Adjustment, Blow, Command, GroupChange, Order, PeopleChange, SceneChange, Setting};
use crate::agents::{Personality, Traits};
use crate::base::refusal::{check_number, check_points};
use crate::base::{Refusal, limits};
use crate::scenery::area;

impl Command {
    /// Whether the crowd has to answer it: it has a reply, or may be refused though it passes [`Self::check`]. Any
    /// other can be queued.
    pub fn needs_answer(&self) -> bool {
        matches!(
            self,
            Self::People(
                PeopleChange::Spawn { .. }
                    | PeopleChange::Population { .. }
                    | PeopleChange::SetRole(..)
                    | PeopleChange::SetNeed(..)
            ) | Self::Blow(Blow::Explode { .. })
                | Self::Order(_, Order::Visit(_) | Order::Hunt { .. })
                | Self::Group(GroupChange::Form(..) | GroupChange::Merge(..))
                | Self::RaiseAlarm { .. }
        )
    }

    /// Whether it is for a server to give, so that a replica refuses it.
    pub fn directs(&self) -> bool {
        match self {
            Self::Scene(_) | Self::Set(_) | Self::Update(_) => false,
            Self::Adjust(_, it) => {
                matches!(it, Adjustment::Pace(_) | Adjustment::Face(_) | Adjustment::Push(_))
            }
            _ => true,
        }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let check_circle = |name, centre: &Vec3, radius: &f32| {
            check_points(name, &[*centre])
                .and_then(|()| check_number("radius", *radius, 0.0..=limits::DISTANCE))
        };
        let check_reach = |reach| check_number("reach", reach, 0.0..=limits::DISTANCE);
        match self {
            Self::Scene(SceneChange::Places(places)) if places.len() > limits::PLACES => {
                Err(Refusal::TooManyPlaces(places.len()))
            }
            Self::Scene(SceneChange::Areas(areas)) => {
                match (areas.iter().filter(|it| !it.is_seating).count(), area::audiences(areas).len()) {
                    (count, _) if count > limits::AREAS => Err(Refusal::TooManyAreas(count)),
                    (_, count) if count > limits::AUDIENCES => Err(Refusal::TooManyAudiences(count)),
                    _ => Ok(()),
                }
            }
            Self::Scene(SceneChange::Stations(all)) if all.len() > limits::STATIONS => {
                Err(Refusal::TooManyStations(all.len()))
            }
            Self::Scene(SceneChange::Carriers(all)) if all.len() > limits::CARRIERS => {
                Err(Refusal::TooManyCarriers(all.len()))
            }
            Self::People(PeopleChange::SetNeed(_, _, value)) => check_number("value", *value, 0.0..=1.0),
            Self::Set(Setting::OpenWorld(it)) => {
                check_number("population_radius", it.radius, limits::POPULATION_RADIUS)
            }
            Self::Set(Setting::DayLength(seconds)) if *seconds != 0.0 => {
                check_number("day_length", *seconds, 1.0..=1e9)
            }
            Self::Set(Setting::CompanyShare(share)) => check_number("company_share", *share, 0.0..=1.0),
            Self::People(PeopleChange::Spawn { positions, traits, .. }) => {
                check_points("a position", positions).and_then(|()| check_traits(traits))
            }
            Self::People(PeopleChange::Teleport { position, .. }) => check_points("position", &[*position]),
            Self::Order(_, Order::Send { target, radius }) => check_circle("target", target, radius),
            Self::Order(ids, Order::SendEach(targets)) if ids.len() != targets.len() => {
                Err(Refusal::UnequalLengths { ids: ids.len(), targets: targets.len() })
            }
            Self::Order(_, Order::SendEach(targets)) => check_points("a target", targets),
            Self::Order(_, Order::Follow { position, .. }) => {
                check_points("the node's position", &[*position])
            }
            Self::Adjust(_, Adjustment::Pace(factor)) => check_number("factor", *factor, limits::PACE),
            Self::Adjust(_, Adjustment::Face(point)) => check_points("point", &[*point]),
            Self::Adjust(_, Adjustment::Push(impulse)) => check_points("impulse", &[*impulse]),
            Self::RaiseAlarm { position, radius, spread } => check_circle("position", position, radius)
                .and_then(|()| check_number("spread", *spread, 0.0..=f32::INFINITY)),
            Self::Order(_, Order::Chase { position, reach, .. }) => {
                check_points("the node's position", &[*position]).and_then(|()| check_reach(*reach))
            }
            Self::Order(_, Order::Hunt { reach, .. }) => check_reach(*reach),
            Self::Adjust(_, Adjustment::Once { seconds, .. }) => {
                check_number("seconds", *seconds, limits::SECONDS)
            }
            Self::Blow(Blow::KnockDown { impulse, seconds, .. }) => check_points("impulse", &[*impulse])
                .and_then(|()| check_number("seconds", *seconds, limits::SECONDS)),
            Self::Blow(Blow::Explode { position, radius, impulse }) => {
                check_circle("position", position, radius)
                    .and_then(|()| check_number("impulse", *impulse, limits::IMPULSE))
            }
            Self::Set(Setting::Corpses(corpses)) => {
                check_number("corpse_lifetime", corpses.lifetime, limits::SECONDS)
            }
            _ => Ok(()),
        }
    }
}

fn check_traits(traits: &Traits) -> Result<(), Refusal> {
    let of_body = [
        ("age", traits.age, limits::AGE),
        ("height", traits.height, limits::HEIGHT),
        ("weight", traits.weight, limits::WEIGHT),
        ("preferred_speed", traits.preferred_speed, limits::SPEED),
    ];
    let of_mind =
        Personality::NAMES.into_iter().zip(traits.personality).map(|(name, value)| (name, value, 0.0..=1.0));
    of_body
        .into_iter()
        .chain(of_mind)
        .try_for_each(|(name, value, limits)| value.map_or(Ok(()), |it| check_number(name, it, limits)))
}
