//! All that a game can ask of a crowd. The same commands between the same ticks give the same crowd.
//!
//! Points are global. Commands skip the ids of those who have gone.

mod adjustments;
mod alarms;
mod blows;
pub(crate) mod carriers;
mod check;
mod clock_jump;
mod companions;
pub(crate) mod doors;
pub(crate) mod exploring;
pub(crate) mod ground;
mod groups;
pub(crate) mod open_world;
mod orders;
pub(crate) mod population;
mod replica;
mod role_changes;
pub(crate) mod routines;
mod scene;
mod shift;
pub(crate) mod showing;
pub(crate) mod sources;
pub(crate) mod stations;
mod stops;
mod warm_sources;
mod warm_start;

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::agents::{CuedClip, Mood, Role, Traits};
use crate::base::{GroupId, Id, Refusal};
use crate::crowd::{Corpses, Crowd, OpenWorld};
use crate::groups::Formation;
use crate::lod::{Detail, Viewpoint};
use crate::motion::{Obstacle, Passers, SteeringParams, WalkingSide};
use crate::nav::level::Level;
use crate::scenery::{Area, Player, Station};
use crate::scenery::{Scenery, Source};
use crate::stepper::Stepper;
use crate::wire::Update;
use crate::zones::{Carrier, Conveyor, Crossing, Place};

#[derive(Clone, Debug)]
pub enum Command {
    Scene(SceneChange),
    Set(Setting),
    People(PeopleChange),
    Order(Vec<Id>, Order),
    Adjust(Vec<Id>, Adjustment),
    Group(GroupChange),
    Blow(Blow),
    /// Until it is cleared, anyone within `radius` metres answers it as their role does, and tells those whom they pass
    /// within `spread` metres of it. Replies with its id.
    RaiseAlarm {
        position: Vec3,
        radius: f32,
        spread: f32,
    },
    /// Its people calm down one by one. One that does not stand is no error.
    ClearAlarm(i64),
    /// For a replica that has started. [`Subscriber`](crate::Subscriber) says which to take.
    Update(Box<Update>),
}

/// Impulses are in newton seconds.
#[derive(Clone, Debug)]
pub enum Blow {
    /// They lie where they fall, take no orders, and are left out of queries.
    Kill(Vec<Id>),
    Revive(Vec<Id>),
    /// They are up again after `seconds`, or as soon as they can be, and go on with what they were doing.
    KnockDown {
        ids: Vec<Id>,
        impulse: Vec3,
        seconds: f32,
    },
    /// The same for those within `radius` metres and behind no wall, by less the further they are. Replies with their ids.
    Explode {
        position: Vec3,
        radius: f32,
        impulse: f32,
    },
}

/// Each replaces all of its kind, unless it says otherwise.
#[derive(Clone, Debug)]
pub enum SceneChange {
    /// That of a started crowd. It takes over some ticks from now.
    Level(Level),
    /// The whole level has moved by so much. All that is on it goes along at once, and nothing is built.
    Shift(Vec3),
    /// Waits until the ground in force is that of the latest level.
    WaitForGround,
    /// Waits until as much of a large level is baked as it takes to know the ground at the point, and whether this
    /// person has a way there.
    Explore(Vec3, Option<Id>),
    /// None means the default roles. People keep their bodies.
    Roles(Vec<Role>),
    /// Visits go on at those whose key remains.
    Places(Vec<Place>),
    /// In place of the one with its key, if there is one.
    Place(Box<Place>),
    /// Those who are near one that closes heed it at once.
    Crossings(Vec<Crossing>),
    /// The same for those of a save that has just been loaded, which its people have heeded already.
    LoadedCrossings(Vec<Crossing>),
    Sources(Vec<Source>),
    Conveyors(Vec<Conveyor>),
    /// As they are now. Those who are on one that is no longer among them are put down.
    Carriers(Vec<Carrier>),
    /// Those whom an open world does not replace, besides any with an order.
    Kept(Vec<Id>),
    /// They take over some ticks from now, as a level does.
    Areas(Vec<Area>),
    /// Each gets a keeper at once, who goes when it does.
    Stations(Vec<Station>),
    /// Those out of range, with no size or with too many corners are left out.
    Obstacles(Vec<Obstacle>),
    /// In place of those with their keys. The others are where they were.
    MovedObstacles(Vec<Obstacle>),
    /// Those out of range are left out.
    Players(Vec<Player>),
    /// The people of the level's other crowds.
    Passers(Vec<Arc<Passers>>),
    /// The cameras and marked points.
    Viewpoints(Vec<Viewpoint>),
    /// The same for the simulation alone, and for drawing alone.
    Marks(Vec<Viewpoint>),
    Cameras(Vec<Viewpoint>),
    /// Where each thing that is followed is, by its key. The followers of any other are free again.
    Followed(Vec<(u64, Vec3)>),
    /// After a load, their keys by the numbers that they have in the save.
    FollowedKeys(Vec<Option<u64>>),
}

#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// Keys every draw from now on. A save that waits for the start keeps its own.
    Seed(u64),
    /// 0 is one for each core. The result depends on neither this nor the next.
    Threads(usize),
    /// Keeps to the vector instructions that every processor of this family has.
    PlainVectors(bool),
    Steering(SteeringParams),
    WalkingSide(WalkingSide),
    Detail(Detail),
    /// Adapts the detail to a cost, given as a share of what is allowed. None returns to the settings.
    Load(Option<f32>),
    /// Whether ticks go on while a new ground is late. The crowd then depends on the machine's speed.
    NeverWaits(bool),
    /// Hours past 24 wrap round. With none, every place is open at its plain interests. A jump of over half an hour
    /// puts people where their schedules would have them.
    Hour(Option<f64>),
    /// Seconds in a day. 0 stops the clock.
    DayLength(f32),
    /// It counts for those who are placed from now on.
    CompanyShare(f32),
    /// Whether a population that is placed before the first tick is already about its day.
    WarmStart(bool),
    /// Whether those of every role are offered to a script, and not only those of scripted roles.
    OffersAll(bool),
    Corpses(Corpses),
    OpenWorld(OpenWorld),
    /// Whether a load goes on with the ids of its save, though this crowd has given out later ones.
    Lockstep(bool),
    /// Whether it only shows what [`Command::Update`] tells it. Everyone is removed, unless it was none and stays none.
    Replica(bool),
    /// Ticks for which everyone's state is kept: see [`History`](crate::History).
    History(usize),
}

#[derive(Clone, Debug)]
pub enum PeopleChange {
    /// Adds a person, free to wander, on the ground nearest to each of `positions`, and replies with their ids. `role`
    /// is a role's name or a tag; among several roles with that tag, the shares decide.
    Spawn {
        role: String,
        positions: Vec<Vec3>,
        traits: Traits,
    },
    Despawn(Vec<Id>),
    /// Gives them a role with this name or tag. All else of them stays.
    SetRole(Vec<Id>, String),
    /// Sets a need of those who have it, from 0 to 1.
    SetNeed(Vec<Id>, String, f32),
    /// Adds or removes people until there are `count`, split by the roles' shares. Those who were spawned are not
    /// counted and not removed. Those who have an order, and the `spared`, go only when nobody else is left.
    /// But for the first population, people come and go where no camera sees them, as far as there is such ground.
    Population {
        count: usize,
        spared: Vec<Id>,
    },
    /// Puts someone on the ground nearest to `position`. Their task goes on from there.
    Teleport {
        id: Id,
        position: Vec3,
    },
    /// Moves someone who was taken over to `position` in the next `seconds`, facing along `heading`.
    Drive {
        id: Id,
        position: Vec3,
        heading: Vec2,
        seconds: f32,
    },
}

/// Each takes the place of the one before.
#[derive(Clone, Debug)]
pub enum Order {
    /// They walk to within `radius` metres of `target`, and hold. Someone with no way there goes on with what they
    /// were doing.
    Send { target: Vec3, radius: f32 },
    /// With one target for each id.
    SendEach(Vec<Vec3>),
    /// They visit the place with this key, whatever their interests and its hours, and are free again after.
    Visit(u64),
    /// They follow the thing with this key, which is at `position` until [`SceneChange::Followed`] says otherwise.
    Follow { key: u64, position: Vec3 },
    /// They close in on the thing with this key, as they follow one, and strike within `reach` metres.
    Chase { key: u64, position: Vec3, reach: f32 },
    /// The same with someone near whose role has the name or the tag `prey`, and then with the next.
    Hunt { prey: String, reach: f32 },
    /// They stand where they are, stepping aside for others and back.
    Hold,
    /// Only [`PeopleChange::Drive`] moves them. Others make way for them.
    TakeOver,
    /// They go back to their own life.
    Release,
}

/// Each leaves their order as it is.
#[derive(Clone, Debug)]
pub enum Adjustment {
    /// They walk at this factor on their preferred speed.
    Pace(f32),
    /// They turn towards this point whenever they stand, until they are released.
    Face(Vec3),
    /// A shove of so many newton seconds each, from which they recover.
    Push(Vec3),
    /// Whether they are left out of the poses, as the game draws them itself.
    Hide(bool),
    Clip(Option<CuedClip>),
    /// A clip that takes so many seconds, over what they do.
    Once {
        clip: Arc<str>,
        seconds: f32,
    },
    Mood(Option<Mood>),
    /// These four set the parts of a [`Cue`](crate::Cue).
    Tint(Option<[u8; 4]>),
    Gait(Option<Arc<str>>),
    Watch(Option<u64>),
    Prop {
        bone: Arc<str>,
        mesh: Option<u64>,
    },
}

#[derive(Clone, Debug)]
pub enum GroupChange {
    /// The first leads, and goes on with what they were doing. All leave the groups that they were in. Replies with
    /// its id.
    Form(Vec<Id>, Formation),
    /// The second joins the first, under its leader. If one has ended, the other is left as it is. Replies with the id
    /// of the one that goes on, if any does.
    Merge(GroupId, GroupId),
    SetFormation(GroupId, Formation),
    /// Those who were sent along go on by themselves.
    Disband(GroupId),
}

/// The ids of what a command has made.
pub type Reply = Vec<i64>;

/// `command` has passed its check. If it is refused, nothing has changed.
pub(crate) fn apply(
    command: Command,
    crowd: &mut Crowd,
    scenery: &mut Scenery,
    stepper: &mut Stepper,
) -> Result<Reply, Refusal> {
    if crowd.mirror.is_some() && command.directs() {
        return Err(Refusal::Replica);
    }
    if scenery.has_further_ground() && exploring::want_round(command.needs_ground_at(), scenery) {
        ground::catch_up(crowd, scenery, stepper);
    }
    let is_populating = matches!(command, Command::People(PeopleChange::Population { .. }));
    if is_populating && open_world::is_on(crowd, stepper) && open_world::want_ground(crowd, scenery, stepper)
    {
        ground::catch_up(crowd, scenery, stepper);
    }
    match command {
        Command::Scene(change) => scene::apply(change, crowd, scenery, stepper),
        Command::Set(setting) => scene::set(setting, crowd, scenery, stepper),
        Command::People(change) => return population::apply(change, crowd, scenery, stepper),
        Command::Order(ids, order) => orders::give(order, &ids, crowd, scenery)?,
        Command::Adjust(ids, adjustment) => adjustments::apply(&adjustment, &ids, crowd, scenery),
        Command::Group(change) => return groups::apply(change, crowd, scenery).map(Vec::from_iter),
        Command::Blow(blow) => return Ok(blows::apply(blow, crowd, scenery, stepper)),
        Command::RaiseAlarm { position, radius, spread } => {
            return Ok(vec![alarms::raise((position, radius, spread), crowd, scenery, stepper)?]);
        }
        Command::ClearAlarm(alarm) => crowd.alarms.clear(alarm, crowd.time.now),
        Command::Update(update) => replica::take(*update, crowd, scenery, stepper),
    }
    Ok(Reply::new())
}

impl Command {
    /// The points at which it puts something on the ground.
    fn needs_ground_at(&self) -> Box<dyn Iterator<Item = Vec3> + '_> {
        match self {
            Self::People(PeopleChange::Spawn { positions, .. }) => Box::new(positions.iter().copied()),
            Self::People(PeopleChange::Teleport { position, .. } | PeopleChange::Drive { position, .. })
            | Self::Order(_, Order::Follow { position, .. } | Order::Chase { position, .. }) => {
                Box::new([*position].into_iter())
            }
            Self::Scene(SceneChange::Places(places)) => Box::new(places.iter().map(|it| it.position)),
            Self::Scene(SceneChange::Place(place)) => Box::new([place.position].into_iter()),
            Self::Scene(SceneChange::Sources(sources)) => Box::new(sources.iter().map(|it| it.position)),
            Self::Scene(SceneChange::Stations(stations)) => Box::new(stations.iter().map(|it| it.position)),
            _ => Box::new([].into_iter()),
        }
    }
}

impl From<SceneChange> for Command {
    fn from(change: SceneChange) -> Self {
        Self::Scene(change)
    }
}

impl From<Setting> for Command {
    fn from(setting: Setting) -> Self {
        Self::Set(setting)
    }
}

impl From<PeopleChange> for Command {
    fn from(change: PeopleChange) -> Self {
        Self::People(change)
    }
}

impl From<GroupChange> for Command {
    fn from(change: GroupChange) -> Self {
        Self::Group(change)
    }
}

impl From<Blow> for Command {
    fn from(blow: Blow) -> Self {
        Self::Blow(blow)
    }
}
