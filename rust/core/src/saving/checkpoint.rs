//! What the records leave out, and the simulation needs to go on bit for bit: its own structs, as they are.
//!
//! A checkpoint begins with the name of the build that wrote it, and no other reads it. So these structs may change
//! freely, and a save from another build carries on from its records.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use gentio_bake::Cell;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::agents::{RoleTable, Walker};
use crate::base::Id;
use crate::behavior::{Mind, Record, Sightings};

use crate::crowd::{Crowd, Roster, admit, capture, visits};
use crate::groups::Groups;
use crate::motion::Mover;
use crate::nav::ground::{Arrangement, Spot};
use crate::nav::level::Access;
use crate::nav::level::Blueprint;
use crate::nav::routes::{DestinationId, SavedRoutes};
use crate::nav::{Hole, Networks, Routing};
use crate::orders::SavedHeadways;
use crate::save::Save;
use crate::scenery::area;
use crate::scenery::{Renumbering, Scenery};
use crate::stepper::{SavedSorting, Sorting, Stepper};
use crate::zones::Site;

const BUILD: &[u8] = env!("GENTIO_SOURCES").as_bytes();

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint<'a> {
    /// The ground's origin, in the level's coordinates.
    pub anchor: Vec3,
    pub last_tick: f32,
    pub ticks: u8,
    /// One for each of the save's first zones, and for each of its first people.
    pub sites: Vec<SavedSite>,
    pub minds: Vec<Mind>,
    pub walkers: Cow<'a, [Walker]>,
    pub groups: Cow<'a, Groups>,
    pub holes: Cow<'a, [Hole]>,
    further_cells: Cow<'a, BTreeSet<Cell>>,
    pub movers: (Cow<'a, [Mover]>, f64),
    pub touched: Cow<'a, [u32]>,
    pub top_speed: f32,
    pub steps: usize,
    pub sorting: SavedSorting,
    headways: SavedHeadways,
    entrants: Vec<Id>,
    /// By the kind that is hunted.
    pub sightings: Vec<Option<Sightings>>,
    pub networks: Vec<SavedNetwork>,
    pub kept_routes: Vec<(usize, DestinationId)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedSite {
    pub anchors: Vec<Option<Spot>>,
    pub visitors: Vec<Id>,
    pub queue: Vec<Id>,
}

/// It holds only where the ground is built exactly as it was.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedNetwork {
    access: Access,
    arrangement: Arrangement,
    pub routes: SavedRoutes,
}

pub(super) fn write(crowd: &Crowd, scenery: &Scenery, stepper: &Stepper) -> Vec<u8> {
    let (roster, networks) = (&crowd.roster, scenery.networks());
    let site = |site: &Site| SavedSite {
        anchors: site.floors.iter().map(|floor| floor.map(|it| it.anchor)).collect(),
        visitors: crowd.attendance[site.number]
            .visitors()
            .iter()
            .copied()
            .filter(|&it| roster.find(it).is_some())
            .collect(),
        queue: crowd.attendance[site.number].queue().iter().copied().collect(),
    };
    let network = |index: usize| SavedNetwork {
        access: networks.accesses()[index],
        arrangement: Arrangement::of(&networks.grounds()[index]),
        routes: crowd.routing.all()[index].saved(),
    };
    let checkpoint = Checkpoint {
        anchor: networks.terrain().anchor(),
        last_tick: crowd.time.last_tick,
        ticks: crowd.time.ticks,
        sites: scenery.sites().all().iter().map(site).collect(),
        minds: roster.records().iter().map(|record| record.mind).collect(),
        walkers: roster.walkers().into(),
        groups: Cow::Borrowed(&crowd.groups),
        holes: networks.blueprint().holes[..].into(),
        further_cells: Cow::Borrowed(&networks.blueprint().further_cells),
        movers: (scenery.obstacles().all().into(), scenery.obstacles().read_at()),
        touched: roster.touched().into(),
        top_speed: roster.top_speed(),
        steps: stepper.profile().steps,
        sorting: stepper.sorting().saved(),
        headways: crowd.orders.headways(),
        entrants: crowd.entrants.clone(),
        sightings: crowd.prey.0.iter().map(|it| it.sightings().cloned()).collect(),
        networks: (0..networks.grounds().len()).map(network).collect(),
        kept_routes: crowd.routing.kept().to_vec(),
    };
    postcard::to_extend(&checkpoint, BUILD.to_vec()).unwrap_or_default()
}

impl Checkpoint<'_> {
    /// Whether these are its grounds, as they are.
    fn is_of(&self, networks: &Networks) -> bool {
        let Blueprint { holes, further_cells, .. } = networks.blueprint();
        let grounds = networks.accesses().iter().copied().zip(networks.grounds().iter().map(Arrangement::of));
        (self.anchor, &*self.holes, &*self.further_cells)
            == (networks.terrain().anchor(), holes, further_cells)
            && self.networks.iter().map(|it| (it.access, it.arrangement.clone())).eq(grounds)
    }

    /// Its grounds, if the level of `former` still gives them.
    fn build(&self, former: &Networks) -> Option<Networks> {
        let blueprint = Blueprint {
            level: Arc::clone(&former.blueprint().level),
            holes: Arc::new(self.holes.to_vec()),
            tracts: Arc::clone(&former.blueprint().tracts),
            further_cells: self.further_cells.clone().into_owned(),
        };
        let mut networks = Networks::new(blueprint, self.anchor, former.heritage()).ok()?;
        self.networks.iter().try_for_each(|it| networks.restore(it.access, &it.arrangement))?;
        Some(networks)
    }
}

/// A checkpoint that fits its save and the level.
pub(super) struct Resumption {
    checkpoint: Checkpoint<'static>,
    /// The ground as it was cut then, if that is not the one in force.
    built: Option<Networks>,
}

impl Resumption {
    /// `roles` is the table that the crowd will have.
    pub fn prepare(save: &Save, roles: &RoleTable, scenery: &Scenery) -> Option<Self> {
        if !scenery.is_started() || scenery.has_no_ground() {
            return None;
        }
        let checkpoint: Checkpoint = postcard::from_bytes(save.checkpoint.strip_prefix(BUILD)?).ok()?;
        if !checkpoint.is_sound(save) {
            return None;
        }
        let built = if checkpoint.is_of(scenery.networks()) {
            None
        } else {
            Some(checkpoint.build(scenery.networks())?)
        };
        let networks = built.as_ref().unwrap_or(scenery.networks());
        let ground_of: Vec<_> = area::accesses(roles, &networks.blueprint().tracts)
            .into_iter()
            .map(|it| networks.ground_of(it))
            .collect::<Option<_>>()?;
        let is_on_own_ground =
            |it: &Walker| it.is_gone || it.ground == ground_of[save.people[it.row as usize].role as usize];
        (checkpoint.walkers.iter().all(is_on_own_ground) && checkpoint.fits(networks.grounds()))
            .then_some(Self { checkpoint, built })
    }

    /// Fills a crowd that has nobody. `keys` has the place of each zone. Returns how many of the people it took.
    pub fn apply(
        self,
        save: &Save,
        keys: &[Option<u64>],
        crowd: &mut Crowd,
        scenery: &mut Scenery,
        stepper: &mut Stepper,
    ) -> usize {
        let Self { mut checkpoint, built } = self;
        if let Some(built) = built {
            scenery.set_networks(built);
            crowd.routing = Routing::new(scenery.networks().grounds());
            stepper.follow_origin(scenery.origin());
        }
        let origin = scenery.origin();
        scenery.obstacles_mut().restore(checkpoint.movers.0.to_vec(), checkpoint.movers.1, origin);
        take_people(&mut checkpoint, save, crowd, scenery.roles());
        stepper.restart(
            Sorting::restored(std::mem::take(&mut checkpoint.sorting), crowd.roster.walkers()),
            checkpoint.steps,
        );
        take_routes(&mut checkpoint, &crowd.roster, &mut crowd.routing);
        take_sites(&checkpoint, save, keys, crowd, scenery);
        crowd.targets.find_ground(scenery.networks());
        let count = crowd.roster.count();
        save.people[..count].iter().for_each(|person| admit::keep_pending(crowd, person, keys));
        count
    }
}

fn take_people(checkpoint: &mut Checkpoint, save: &Save, crowd: &mut Crowd, roles: &RoleTable) {
    use std::mem::take;
    (crowd.time.last_tick, crowd.time.ticks) = (checkpoint.last_tick, checkpoint.ticks);
    let minds = take(&mut checkpoint.minds).into_iter();
    let records = save.people.iter().zip(minds).map(|(person, mind)| Record {
        who: admit::identity(person),
        mind: mind.looking_at(person.looks_at),
    });
    crowd.roster.restore(records, take(&mut checkpoint.walkers).into_owned(), &checkpoint.touched);
    crowd.roster.note_speed(checkpoint.top_speed);
    crowd.entrants = take(&mut checkpoint.entrants);
    crowd.orders.restore_headways(take(&mut checkpoint.headways));
    crowd.groups = take(&mut checkpoint.groups).into_owned().restored(crowd.groups.last_id());
    for row in 0..crowd.roster.count() {
        let (Record { who, mind }, walker) = crowd.roster.both_mut(row);
        (walker.kin, walker.steering) = (who.role as u16, roles.row(who.role).steering);
        walker.legs.fit(who.body.height, roles.row(who.role).run_speed);
        let prey = mind.task.prey();
        crowd.count_pursuers(prey, 1);
    }
    crowd
        .prey
        .0
        .iter_mut()
        .zip(take(&mut checkpoint.sightings))
        .for_each(|(kind, it)| kind.set_sightings(it));
}

fn take_routes(checkpoint: &mut Checkpoint, roster: &Roster, routing: &mut Routing) {
    for (index, saved) in checkpoint.networks.drain(..).enumerate() {
        let walkers = || roster.walkers().iter().filter(|it| !it.is_gone && it.ground as usize == index);
        let held = walkers().filter_map(|it| roster[it.row as usize].mind.route);
        let kept = checkpoint.kept_routes.iter().filter(|it| it.0 == index).map(|it| it.1);
        routing.all_mut()[index].restore(
            saved.routes,
            held.chain(kept),
            walkers().filter_map(|it| it.settled_at),
        );
    }
    routing.restore_kept(std::mem::take(&mut checkpoint.kept_routes));
}

fn take_sites(
    checkpoint: &Checkpoint,
    save: &Save,
    keys: &[Option<u64>],
    crowd: &mut Crowd,
    scenery: &mut Scenery,
) {
    let sites: Vec<_> = keys.iter().map(|key| scenery.sites().find((*key)?)).collect();
    let (zones, found) = (capture::zones(scenery), || {
        checkpoint.sites.iter().zip(&save.zones).zip(&sites).filter_map(|(it, site)| Some((it, (*site)?)))
    });
    for ((saved, _), site) in
        found().filter(|((_, zone), site)| zones[*site as usize].position == zone.position)
    {
        scenery.move_anchors(site, &saved.anchors);
    }
    crowd.attendance.fit(scenery.sites().all(), &[]);
    for ((saved, _), site) in found() {
        saved.visitors.iter().for_each(|&id| crowd.attendance[site].begin_stay(id));
        saved.queue.iter().for_each(|&id| crowd.attendance[site].join_queue(id));
    }
    for visit in
        crowd.roster.records().iter().filter_map(|it| it.mind.task.visit()).filter(|it| it.is_booked())
    {
        sites[visit.site as usize].into_iter().for_each(|site| crowd.attendance[site].book());
    }
    visits::follow_numbers(crowd, scenery, &Renumbering { former_keys: vec![0; sites.len()], sites });
}
