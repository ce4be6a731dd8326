//! All that the scene gives: the ground, roles, places, crossings, obstacles, areas, stations, sources, conveyors,
//! carriers and the hour. Commands change it, and people only read it.

pub(crate) mod area;
mod builder;
mod first_ground;
mod floors;
mod fronts;
pub(crate) mod layout;
pub(crate) mod notices;
mod player;
mod source;
pub(crate) mod starts;
mod station;
pub(crate) mod surroundings;

use std::sync::Arc;

use gentio_bake::Cell;
use glam::{Vec3, Vec3Swizzles};

pub use self::area::Area;
pub(crate) use self::builder::GroundBuilder;
pub use self::first_ground::FirstGround;
pub use self::floors::{Face, Floors};
pub use self::notices::Notice;
pub use self::player::Player;
pub use self::source::{COMPANY_SHARE, Source};
pub use self::station::Station;
use crate::agents::RoleTable;
use crate::base::plan::Rect;
use crate::base::validate::Validator;
use crate::motion::Obstacles;
use crate::nav::ground::{Change, Ground, Spot};
use crate::nav::level::Tracts;
use crate::nav::level::{Blueprint, GroundError, Level};
use crate::nav::{Hole, Networks, Tiled};
use crate::zones::{Carrier, Conveyor, Conveyors, Crossing, Crossings, DayClock, Place, Sites};

#[derive(Default)]
pub(crate) struct Scenery {
    roles: RoleTable,
    /// As they were given, and as they lie on the ground.
    places: Vec<Place>,
    sites: Sites,
    given_crossings: Vec<Crossing>,
    crossings: Crossings,
    /// Empty until the start.
    networks: Networks,
    builder: GroundBuilder,
    obstacles: Obstacles,
    areas: Vec<Area>,
    stations: Vec<Station>,
    sources: Vec<Source>,
    conveyors: Conveyors,
    carriers: Vec<Carrier>,
    day: DayClock,
    /// The hour that the sites know.
    shown_hour: Option<f32>,
}

/// What has become of each former site.
#[derive(Default)]
pub(crate) struct Renumbering {
    pub sites: Vec<Option<u32>>,
    pub former_keys: Vec<u64>,
}

/// Reading.
impl Scenery {
    pub fn is_started(&self) -> bool {
        !self.networks.grounds().is_empty()
    }

    /// Whether it has started, and all its ground has gone.
    pub fn has_no_ground(&self) -> bool {
        self.is_started() && self.networks.is_empty()
    }

    /// Whether some of the level is baked only when it is needed.
    pub fn has_further_ground(&self) -> bool {
        self.is_started() && self.builder.wanted().level.has_further_cells()
    }

    /// Those that meet the local `area`, and are not in force.
    pub fn unbaked_cells(&self, area: Rect) -> impl Iterator<Item = Cell> {
        let area = area.moved(self.networks.terrain().anchor().xz());
        self.builder.wanted().level.unbaked_cells(area, self.builder.cells_in_force())
    }

    #[inline]
    pub fn roles(&self) -> &RoleTable {
        &self.roles
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    #[inline]
    pub fn sites(&self) -> &Sites {
        &self.sites
    }

    pub fn crossings(&self) -> &Crossings {
        &self.crossings
    }

    #[inline]
    pub fn networks(&self) -> &Networks {
        &self.networks
    }

    #[inline]
    pub fn ground(&self, number: u32) -> &Ground {
        &self.networks.grounds()[number as usize]
    }

    /// The global position of the origin of all that is local.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.networks.terrain().origin
    }

    pub fn builder(&self) -> &GroundBuilder {
        &self.builder
    }

    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    pub fn stations(&self) -> &[Station] {
        &self.stations
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn conveyors(&self) -> &Conveyors {
        &self.conveyors
    }

    pub fn carriers(&self) -> &[Carrier] {
        &self.carriers
    }

    pub fn day(&self) -> DayClock {
        self.day
    }
}

/// Changing. Whatever returns a [`Renumbering`] leaves it to the caller to take the crowd along.
impl Scenery {
    /// Work for any thread, which saves [`Self::start`] most of its own.
    pub fn prepare_start(
        &self,
        level: Level,
    ) -> impl FnOnce() -> Result<FirstGround, GroundError> + Send + use<> {
        let anchor = level.anchor();
        let tracts = Arc::new(self.first_tracts(anchor));
        let accesses = area::accesses(&self.roles, &tracts);
        let holes = Arc::new(self.first_holes(anchor));
        let (blueprint, former) = (
            Blueprint { level: Arc::new(level), holes, tracts, ..Blueprint::default() },
            self.networks.heritage(),
        );
        move || {
            let networks = Networks::new(blueprint, anchor, former.clone())?;
            Ok(FirstGround::new(networks, former, accesses))
        }
    }

    /// It is built again if the standing obstacles or the areas are not those that it was prepared for.
    pub fn start(&mut self, ground: FirstGround) -> Result<Renumbering, GroundError> {
        let (networks, heritage) = ground.into_parts();
        let (blueprint, anchor) = (networks.blueprint(), networks.terrain().anchor());
        let is_current = *blueprint.holes == self.first_holes(anchor)
            && blueprint.tracts.are_like(&self.first_tracts(anchor))
            && heritage == self.networks.heritage();
        let mut networks = if is_current {
            networks
        } else {
            self.prepare_start(Level::clone(&blueprint.level))()?.into_parts().0
        };
        networks.serve(area::accesses(&self.roles, &networks.blueprint().tracts));
        if networks.is_empty() {
            return Err(GroundError::Empty);
        }
        self.obstacles.start_at(anchor);
        self.builder.start_with(&networks.blueprint().level);
        Ok(self.set_networks(networks))
    }

    fn first_holes(&self, anchor: Vec3) -> Vec<Hole> {
        self.obstacles.holes(f64::MAX).into_iter().map(|hole| hole.moved(-anchor)).collect()
    }

    fn first_tracts(&self, anchor: Vec3) -> Tracts {
        area::tracts(&self.areas, self.origin() + anchor)
    }

    /// They take over with the next ground.
    pub fn set_areas(&mut self, areas: Vec<Area>) {
        self.areas = areas;
        if self.is_started() {
            self.builder.want_tracts(area::tracts(&self.areas, self.origin()));
        }
    }

    pub fn set_stations(&mut self, stations: Vec<Station>) {
        self.stations = stations.into_iter().filter_map(Station::validated).collect();
    }

    pub fn set_roles(&mut self, roles: RoleTable) -> Renumbering {
        self.roles = roles;
        if self.is_started() {
            self.serve_roles();
        }
        self.lay_out()
    }

    pub fn set_places(&mut self, places: Vec<Place>) -> Renumbering {
        self.places = places;
        self.lay_out()
    }

    /// In place of the one with its key. None if that changes nothing for the crowd.
    pub fn set_place(&mut self, place: Place) -> Option<Renumbering> {
        let known = self.places.iter_mut().find(|it| it.key == place.key).filter(|it| **it != place)?;
        let is_undisturbed = self.sites.relocate(&place, self.networks.grounds());
        *known = place;
        match is_undisturbed {
            Some(is_undisturbed) => (!is_undisturbed).then(|| self.same_numbers()),
            None => self.is_started().then(|| self.lay_out()),
        }
    }

    /// In place of all the ground, which nobody is on.
    pub fn set_networks(&mut self, networks: Networks) -> Renumbering {
        self.networks = networks;
        self.builder.follow(&self.networks);
        self.crossings = Crossings::new(&self.given_crossings, self.origin());
        self.sites.forget_floors();
        self.serve_roles();
        self.lay_out()
    }

    /// Puts new tiles in force. Until [`Self::resurvey`] the sites lie on the former ones.
    pub fn take_tiles(&mut self, tiled: Tiled) -> Vec<Change> {
        let changes = self.networks.finish(tiled);
        self.serve_roles();
        changes
    }

    /// Lays the sites that `changes` touch on the new ground. None if there are none.
    pub fn resurvey(&mut self, changes: &[Change]) -> Option<Renumbering> {
        let (grounds, bounds) = (self.networks.grounds(), self.networks.bounds());
        let is_touched = self.sites.resurvey(grounds, changes);
        if self.sites.needs_new_layout(grounds, bounds) {
            return Some(self.lay_out());
        }
        is_touched.then(|| self.same_numbers())
    }

    /// Forgets the tiles that have gone.
    pub fn sweep(&mut self, changes: Vec<Change>) {
        self.networks.sweep(changes);
    }

    /// Notes what a save knows of earlier ground.
    pub fn add_corners(&mut self, hashes: &[u32]) {
        self.networks.add_corners(hashes);
    }

    pub fn shift(&mut self, by: Vec3) -> Renumbering {
        self.networks.shift_by(by);
        self.obstacles.shift(by);
        self.conveyors.shift(by);
        self.carriers.iter_mut().for_each(|it| it.pose.translation += glam::Vec3A::from(by));
        self.sources.iter_mut().for_each(|source| source.position += by);
        self.areas.iter_mut().for_each(|area| area.position += by);
        self.stations.iter_mut().for_each(|station| station.shift(by));
        self.given_crossings.iter_mut().for_each(|crossing| crossing.passage.shift(by));
        self.places = std::mem::take(&mut self.places).into_iter().map(|place| place.moved(by)).collect();
        self.lay_out()
    }

    /// Returns the former ones.
    pub fn set_crossings(&mut self, crossings: Vec<Crossing>) -> Vec<Crossing> {
        self.crossings = Crossings::new(&crossings, self.origin());
        std::mem::replace(&mut self.given_crossings, crossings)
    }

    pub fn set_sources(&mut self, sources: &[Source]) {
        self.sources = sources.iter().map(|source| source.validated(&mut Validator::default())).collect();
    }

    pub fn set_conveyors(&mut self, conveyors: Vec<Conveyor>) {
        self.conveyors = Conveyors::new(conveyors);
    }

    pub fn set_carriers(&mut self, carriers: Vec<Carrier>) {
        self.carriers = carriers;
    }

    pub fn set_day(&mut self, day: DayClock) {
        self.day = day;
        self.pass(0.0);
    }

    pub fn builder_mut(&mut self) -> &mut GroundBuilder {
        &mut self.builder
    }

    pub fn obstacles_mut(&mut self) -> &mut Obstacles {
        &mut self.obstacles
    }

    /// Puts a site's ways in where they once were.
    pub fn move_anchors(&mut self, site: u32, anchors: &[Option<Spot>]) {
        self.sites[site].move_anchors(anchors, self.networks.grounds());
    }

    /// Runs the clock, and opens and closes the places by it.
    pub fn pass(&mut self, seconds: f32) {
        self.day = self.day.after(seconds);
        if std::mem::replace(&mut self.shown_hour, self.day.minute()) != self.shown_hour {
            self.sites.set_hour(self.shown_hour);
        }
    }

    /// One tick's step towards the ground that the level and the standing obstacles call for at the time `now`.
    pub fn poll_ground(&mut self, now: f64) -> Option<Tiled> {
        self.obstacles.age(now);
        if !self.obstacles.has_holes(&self.builder.wanted().holes, now) {
            self.builder.want_holes(self.obstacles.holes(now));
        }
        self.builder.begin(&mut self.networks, &self.roles, false);
        self.builder.poll()
    }

    /// Waits for the build that is under way or, with none, for that which is wanted.
    pub fn wait_for_ground(&mut self) -> Option<Tiled> {
        if self.is_started() {
            self.builder.begin(&mut self.networks, &self.roles, true);
        }
        self.builder.finish()
    }

    fn same_numbers(&self) -> Renumbering {
        let (sites, former_keys) =
            self.sites.all().iter().map(|site| (Some(site.number), site.place.key)).unzip();
        Renumbering { sites, former_keys }
    }

    fn serve_roles(&mut self) {
        self.networks.serve(area::accesses(&self.roles, &self.networks.blueprint().tracts));
    }

    fn lay_out(&mut self) -> Renumbering {
        if !self.is_started() {
            return Renumbering::default();
        }
        let former = std::mem::take(&mut self.sites);
        let former_keys: Vec<_> = former.all().iter().map(|site| site.place.key).collect();
        self.sites =
            Sites::new(&self.places, self.roles.rows(), self.networks.grounds(), self.origin(), former);
        self.sites.set_hour(self.shown_hour);
        Renumbering { sites: former_keys.iter().map(|&key| self.sites.find(key)).collect(), former_keys }
    }
}
