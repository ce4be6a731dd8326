//! All that the scene gives: the ground, roles, places, crossings, obstacles, sources and the hour. Commands change
//! it, and people only read it.

mod builder;
mod floors;
pub(crate) mod layout;
pub(crate) mod notices;
mod source;
pub(crate) mod starts;

use glam::Vec3;

pub(crate) use self::builder::{Blueprint, Built, GroundBuilder, NewGround, TriangleFinder};
pub use self::floors::Floors;
pub use self::notices::Notice;
pub use self::source::Source;
use crate::agents::RoleTable;
use crate::base::validate::Validator;
use crate::motion::Obstacles;
use crate::nav::ground::{Ground, GroundError, Level, Spot, Terrain};
use crate::nav::{Hole, Networks};
use crate::zones::{Crossing, Crossings, DayClock, Place, Sites};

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
    sources: Vec<Source>,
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

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn day(&self) -> DayClock {
        self.day
    }
}

/// Changing. Whatever returns a [`Renumbering`] leaves it to the caller to take the crowd along.
impl Scenery {
    pub fn start(&mut self, level: Level) -> Result<Renumbering, GroundError> {
        let holes = self.obstacles.holes(f64::MAX);
        self.networks = Networks::new(Terrain::new(&level, &Hole::patch(&holes), None)?);
        self.obstacles.start_at(self.origin());
        self.builder.start(level, holes);
        self.crossings = Crossings::new(&self.given_crossings, self.origin());
        Ok(self.lay_out())
    }

    pub fn set_roles(&mut self, roles: RoleTable) -> Renumbering {
        self.roles = roles;
        self.lay_out()
    }

    pub fn set_places(&mut self, places: Vec<Place>) -> Renumbering {
        self.places = places;
        self.lay_out()
    }

    /// Puts `networks` in force, on which `sites` were surveyed, and returns the former ones.
    pub fn set_ground(&mut self, networks: Networks, sites: Sites) -> (Networks, Renumbering) {
        let former = std::mem::replace(&mut self.networks, networks);
        if former.terrain().origin != self.origin() {
            self.crossings = Crossings::new(&self.given_crossings, self.origin());
        }
        self.sites.take_floors_from(sites);
        (former, self.lay_out())
    }

    /// Returns the former ones.
    pub fn set_crossings(&mut self, crossings: Vec<Crossing>) -> Vec<Crossing> {
        self.crossings = Crossings::new(&crossings, self.origin());
        std::mem::replace(&mut self.given_crossings, crossings)
    }

    pub fn set_sources(&mut self, sources: &[Source]) {
        self.sources = sources.iter().map(|source| source.validated(&mut Validator::default())).collect();
    }

    pub fn set_day(&mut self, day: DayClock) {
        self.day = day;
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

    /// One tick's step towards the ground that the level and the standing outlines call for at the time `now`.
    pub fn poll_ground(&mut self, now: f64) -> Option<NewGround> {
        self.obstacles.age(now);
        let has_its_holes = || self.obstacles.has_holes(self.builder.holes(), now);
        if !self.builder.is_building() && (self.builder.is_behind() || !has_its_holes()) {
            self.builder.begin(self.blueprint(self.obstacles.holes(now)));
        }
        self.builder.poll()
    }

    /// Waits for the build that is under way or, with none, for that of the wanted level.
    pub fn wait_for_ground(&mut self) -> Option<NewGround> {
        if !self.builder.is_building() && self.builder.is_behind() {
            self.builder.begin(self.blueprint(self.builder.holes().to_vec()));
        }
        self.builder.finish()
    }

    /// That of the latest level.
    pub fn blueprint(&self, holes: Vec<Hole>) -> Blueprint {
        Blueprint {
            level: self.builder.latest_level(),
            holes,
            origin: self.origin(),
            first_layers: Vec::new(),
            roles: self.roles.rows().to_vec(),
            places: self.places.clone(),
        }
    }

    fn lay_out(&mut self) -> Renumbering {
        if self.networks.terrain().is_empty() {
            return Renumbering::default();
        }
        self.networks.serve(self.roles.rows().iter().map(|role| role.layers));
        let former = std::mem::take(&mut self.sites);
        let former_keys: Vec<_> = former.all().iter().map(|site| site.place.key).collect();
        self.sites =
            Sites::new(&self.places, self.roles.rows(), self.networks.grounds(), self.origin(), former);
        self.sites.set_hour(self.shown_hour);
        Renumbering { sites: former_keys.iter().map(|&key| self.sites.find(key)).collect(), former_keys }
    }
}
