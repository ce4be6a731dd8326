//! Reading the crowd as of the last tick, and of the commands since. Positions are global, at the feet.

mod days;
mod ground;
mod nearby;
mod people;
mod places;
mod poses;
mod sight;
mod vicinity;

pub use self::days::{Appointment, Days, Reason};
pub use self::ground::GroundView;
pub use self::nearby::{Nearby, Selection};
pub use self::people::{People, Person};
pub use self::places::Places;
pub use self::poses::{Portrait, Pose, Poses, Search};
pub(crate) use self::sight::Sight;
pub use self::vicinity::Vicinity;
use crate::agents::{COARSEST, Role};
use crate::crowd::Crowd;
use crate::motion::Passers;
use crate::scenery::{Notice, Scenery, notices};
use crate::stepper::{Profile, Stepper};

/// A view that can change nothing. It borrows the world's own arrays, so taking one costs nothing.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) crowd: &'a Crowd,
    pub(crate) scenery: &'a Scenery,
    pub(crate) stepper: &'a Stepper,
}

/// How the crowd is simulated just now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// People at each grade of detail.
    pub grades: [usize; COARSEST as usize + 1],
    pub clusters: usize,
    /// People in those, stand-ins included.
    pub clustered: usize,
    /// Destinations that wait for a route.
    pub awaited_routes: usize,
}

impl<'a> Snapshot<'a> {
    #[inline]
    pub(crate) fn new(crowd: &'a Crowd, scenery: &'a Scenery, stepper: &'a Stepper) -> Self {
        Self { crowd, scenery, stepper }
    }

    #[inline]
    pub fn people(self) -> People<'a> {
        People { crowd: self.crowd, scenery: self.scenery }
    }

    #[inline]
    pub fn nearby(self) -> Nearby<'a> {
        Nearby {
            roster: &self.crowd.roster,
            time: self.crowd.time,
            scenery: self.scenery,
            stepper: self.stepper,
        }
    }

    #[inline]
    pub fn poses(self) -> Poses<'a> {
        Poses { crowd: self.crowd, scenery: self.scenery, stepper: self.stepper }
    }

    /// None for someone who is not on the ground.
    pub fn vicinity(self, id: crate::base::Id) -> Option<Vicinity<'a>> {
        Some(Vicinity { snapshot: self, row: self.crowd.roster.find(id).filter(|_| self.is_started())? })
    }

    pub fn days(self) -> Days<'a> {
        Days { crowd: self.crowd, scenery: self.scenery }
    }

    /// The middle of the floor of the cabin of the lift with this key.
    pub fn cabin(self, key: u64) -> Option<glam::Vec3> {
        let number = self.scenery.conveyors().all().iter().position(|it| it.key == key)?;
        Some(self.scenery.conveyors().all()[number].cabin(&self.crowd.transit.passages[number].state))
    }

    /// Those who are on the conveyor with this key, in ascending order.
    pub fn riders(self, key: u64) -> Vec<crate::base::Id> {
        let on_link = self.crowd.transit.passages.iter().filter(|it| it.key == Some(key));
        let mut ids: Vec<_> = on_link.flat_map(|it| &it.state.riders).map(|it| it.id).collect();
        ids.sort_unstable();
        ids
    }

    pub fn places(self) -> Places<'a> {
        Places { scenery: self.scenery, attendance: &self.crowd.attendance }
    }

    /// For the level's other crowds. None while there is nobody on the ground.
    pub fn passers(self) -> Option<Passers> {
        let (roster, grid, origin) =
            (&self.crowd.roster, self.stepper.sorting().grid(), self.scenery.origin());
        let claims = || self.crowd.attendance.claims(self.scenery.sites().all(), roster.next_id());
        (self.is_started() && roster.count() > 0).then(|| match grid.has_cells() && !roster.has_newcomers() {
            true => Passers::copied(grid, origin, claims()),
            false => Passers::sorted(roster.walkers(), origin, claims()),
        })
    }

    pub fn ground(self) -> GroundView<'a> {
        GroundView { scenery: self.scenery }
    }

    #[inline]
    pub fn is_started(self) -> bool {
        self.scenery.is_started()
    }

    /// Whether any order has found no way so far, and waits to see whether the level has changed.
    pub fn has_pending_orders(self) -> bool {
        self.crowd.orders.has_pending()
    }

    /// Seconds since the start.
    pub fn time(self) -> f64 {
        self.crowd.time.now
    }

    /// Ticks since the start.
    pub fn tick_count(self) -> u64 {
        self.crowd.tick_count
    }

    /// Seconds that the last tick took.
    pub fn last_tick(self) -> f32 {
        self.crowd.time.last_tick
    }

    /// The time `blend` of the way through the last tick.
    pub fn time_at(self, blend: f32) -> f64 {
        self.crowd.time.at(blend)
    }

    /// From 0 to 24.
    pub fn hour(self) -> Option<f64> {
        self.scenery.day().hour()
    }

    pub fn day_length(self) -> f32 {
        self.scenery.day().day_length()
    }

    pub fn roles(self) -> &'a [Role] {
        self.scenery.roles().present()
    }

    /// The roles by the rows that poses name, with those that have left the table.
    pub fn role_rows(self) -> &'a [Role] {
        self.scenery.roles().rows()
    }

    pub fn notices(self) -> Vec<Notice> {
        [notices::find(self.scenery), notices::of_routines(self.scenery, |tag| self.crowd.lives.wanting(tag))]
            .concat()
    }

    pub fn profile(self) -> Profile {
        self.stepper.profile()
    }

    /// It looks at everyone.
    pub fn census(self) -> Census {
        let awaited_routes = self.crowd.routing.all().iter().map(|routes| routes.backlog()).sum();
        let mut census = Census { awaited_routes, ..Census::default() };
        for (slot, walker) in self.crowd.roster.walkers().iter().enumerate().filter(|it| !it.1.is_gone) {
            let lead = self.stepper.sorting().lead_of(slot);
            census.grades[usize::from(walker.grade)] += 1;
            census.clusters += usize::from(lead == Some(slot));
            census.clustered += usize::from(lead.is_some());
        }
        census
    }

    /// Of everyone's id, position and state. It is the same on every system and thread count.
    pub fn state_hash(self) -> u64 {
        let (people, mut hasher) = (self.people(), xxhash_rust::xxh3::Xxh3::new());
        for (id, person) in people.ids().into_iter().filter_map(|id| Some((id, people.get(id)?))) {
            hasher.update(&id.to_le_bytes());
            hasher.update(person.position.to_array().map(f32::to_le_bytes).as_flattened());
            hasher.update(person.state.as_bytes());
        }
        hasher.digest()
    }
}
