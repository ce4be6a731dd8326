//! What the records leave out, and the simulation needs to go on bit for bit: its own structs, as they are.
//!
//! A checkpoint begins with the name of the build that wrote it, and no other reads it. So these structs may change
//! freely, and a save from another build carries on from its records.

use std::borrow::Cow;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::admit;
use crate::ground::Spot;
use crate::groups::{Group, Groups};
use crate::minds::{Mind, Record, Task};
use crate::motion::{Cells, Hole, Mover, Walker};
use crate::people::RoleTable;
use crate::places::{Crossings, Site};
use crate::routes::{DestinationId, SavedRoutes};
use crate::save::Save;
use crate::world::roster::Roster;
use crate::world::scenery::renewal::{self, Built};
use crate::world::stages::sorting::SavedSorting;
use crate::world::{Id, World};

const BUILD: &[u8] = env!("GENTIO_SOURCES").as_bytes();

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint<'a> {
    pub origin: Vec3,
    pub last_tick: f32,
    pub ticks: u8,
    /// One for each of the save's first zones, and for each of its first people.
    pub sites: Vec<SavedSite>,
    pub minds: Vec<Mind>,
    pub walkers: Cow<'a, [Walker]>,
    pub groups: Cow<'a, [Group]>,
    /// Into `groups`.
    pub drilled: Cow<'a, [u32]>,
    pub ended: Cow<'a, [u32]>,
    pub holes: Cow<'a, [Hole]>,
    pub movers: (Cow<'a, [Mover]>, f64),
    pub touched: Cow<'a, [u32]>,
    pub top_speed: f32,
    pub steps: usize,
    pub cells: Cells,
    pub sorting: SavedSorting,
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
    layers: u32,
    fingerprint: u32,
    pub routes: SavedRoutes,
}

pub(super) fn write(world: &World) -> Vec<u8> {
    let (roster, networks) = (&world.roster, &world.networks);
    let site = |site: &Site| SavedSite {
        anchors: site.floors.iter().map(|floor| floor.map(|it| it.anchor)).collect(),
        visitors: site.admission.visitors.iter().copied().collect(),
        queue: site.admission.queue.iter().copied().collect(),
    };
    let network = |index: usize| SavedNetwork {
        layers: networks.layers[index],
        fingerprint: networks.grounds[index].fingerprint(),
        routes: networks.routes[index].saved(),
    };
    let checkpoint = Checkpoint {
        origin: networks.terrain.origin,
        last_tick: world.last_tick,
        ticks: world.ticks,
        sites: world.sites.all().iter().map(site).collect(),
        minds: roster.rows.iter().map(|record| record.mind).collect(),
        walkers: (&roster.walkers).into(),
        groups: (&world.groups.all).into(),
        drilled: (&world.groups.drilled).into(),
        ended: (&world.groups.free).into(),
        holes: (&world.renewal.holes).into(),
        movers: (world.obstacles.all().into(), world.obstacles.read_at()),
        touched: (&roster.touched).into(),
        top_speed: roster.top_speed,
        steps: world.profile.steps,
        cells: world.grid.cells(),
        sorting: world.sorting.saved(),
        networks: (0..networks.grounds.len()).map(network).collect(),
        kept_routes: networks.kept_routes.clone(),
    };
    postcard::to_extend(&checkpoint, BUILD.to_vec()).unwrap_or_default()
}

/// A checkpoint that fits its save and the level.
pub(super) struct Resumption {
    checkpoint: Checkpoint<'static>,
    /// The ground as it was cut then, if that is not the one in force.
    built: Option<Built>,
}

impl Resumption {
    /// `roles` is the table that the crowd will have.
    pub fn prepare(world: &World, save: &Save, roles: &RoleTable) -> Option<Self> {
        if !world.is_started() || world.renewal.has_no_ground {
            return None;
        }
        let checkpoint: Checkpoint = postcard::from_bytes(save.checkpoint.strip_prefix(BUILD)?).ok()?;
        if !checkpoint.is_sound(save) {
            return None;
        }
        let layers: Vec<_> = checkpoint.networks.iter().map(|it| it.layers).collect();
        let ground_of = |networks: &crate::world::Networks| -> Option<Vec<u32>> {
            roles.rows().iter().map(|role| networks.ground_of(role.layers)).collect()
        };
        let is_in_force = (&*checkpoint.holes, checkpoint.origin, &layers)
            == (&world.renewal.holes[..], world.networks.terrain.origin, &world.networks.layers);
        let build = || {
            let (level, holes) = (&world.renewal.level, &checkpoint.holes);
            renewal::build(level, holes, checkpoint.origin, &layers, roles.rows(), &world.places).ok()
        };
        let built = if is_in_force { None } else { Some(build()?) };
        let networks = built.as_ref().map_or(&world.networks, |built| &built.networks);
        let (grounds, ground_of) = (&networks.grounds, ground_of(networks)?);
        let is_on_own_ground =
            |it: &Walker| it.is_gone || it.ground == ground_of[save.people[it.row as usize].role as usize];
        (checkpoint.networks.iter().map(|it| it.fingerprint).eq(grounds.iter().map(|it| it.fingerprint()))
            && checkpoint.walkers.iter().all(is_on_own_ground)
            && checkpoint.fits(grounds))
        .then_some(Self { checkpoint, built })
    }

    /// Fills a crowd that has nobody. `keys` has the place of each zone. Returns how many of the people it took.
    pub fn apply(self, world: &mut World, save: &Save, keys: &[Option<u64>]) -> usize {
        let Self { mut checkpoint, built } = self;
        if let Some(built) = built {
            world.renewal.holes = checkpoint.holes.to_vec();
            world.move_onto(built);
            world.crossings = Crossings::new(&world.given_crossings, checkpoint.origin);
        }
        take_people(world, &mut checkpoint, save);
        take_routes(world, &mut checkpoint);
        take_sites(world, &checkpoint, save, keys);
        let count = world.roster.count();
        save.people[..count].iter().for_each(|person| admit::keep_pending(world, person, keys));
        count
    }
}

fn take_people(world: &mut World, checkpoint: &mut Checkpoint, save: &Save) {
    use std::mem::take;
    (world.last_tick, world.ticks) = (checkpoint.last_tick, checkpoint.ticks);
    let minds = take(&mut checkpoint.minds).into_iter();
    let records =
        save.people.iter().zip(minds).map(|(person, mind)| Record { who: admit::identity(person), mind });
    let walkers = take(&mut checkpoint.walkers).into_owned();
    world.roster = Roster::restored(
        records.collect(),
        walkers,
        &checkpoint.touched,
        world.next_id(),
        world.roster.added,
    );
    (world.roster.top_speed, world.profile.steps) = (checkpoint.top_speed, checkpoint.steps);
    world.grid.restore(take(&mut checkpoint.cells), &world.roster.walkers);
    world.sorting.restore(take(&mut checkpoint.sorting), world.roster.walkers.len());
    let all = take(&mut checkpoint.groups).into_owned();
    world.groups = Groups {
        by_id: all
            .iter()
            .zip(0..)
            .filter(|it| !it.0.members.is_empty())
            .map(|(it, index)| (it.id, index))
            .collect(),
        drilled: checkpoint.drilled.to_vec(),
        free: checkpoint.ended.to_vec(),
        last_id: world.groups.last_id,
        all,
    };
    world.obstacles.restore(checkpoint.movers.0.to_vec(), checkpoint.movers.1, checkpoint.origin);
    for row in 0..world.roster.count() {
        let (role, slot) = (world.roster.rows[row].who.role, world.roster.slot(row));
        let walker = &mut world.roster.walkers[slot];
        (walker.kin, walker.steering) = (role as u16, world.roles.row(role).steering);
        world.grid.write(slot, walker);
        if let Task::Follow(follow) = world.roster.rows[row].mind.task {
            world.quarries[follow.quarry as usize].followers += 1;
        }
    }
}

fn take_routes(world: &mut World, checkpoint: &mut Checkpoint) {
    let (networks, roster) = (&mut world.networks, &world.roster);
    networks.kept_routes = std::mem::take(&mut checkpoint.kept_routes);
    for (index, saved) in checkpoint.networks.drain(..).enumerate() {
        let walkers = || roster.walkers.iter().filter(|it| !it.is_gone && it.ground as usize == index);
        let held = walkers().filter_map(|it| roster.rows[it.row as usize].mind.route);
        let kept = networks.kept_routes.iter().filter(|it| it.0 == index).map(|it| it.1);
        networks.routes[index].restore(
            saved.routes,
            held.chain(kept),
            walkers().filter_map(|it| it.settled_at),
        );
    }
}

fn take_sites(world: &mut World, checkpoint: &Checkpoint, save: &Save, keys: &[Option<u64>]) {
    let renumbered: Vec<_> = keys.iter().map(|key| world.sites.find((*key)?)).collect();
    let zones = super::capture::zones(world);
    for ((saved, zone), site) in checkpoint.sites.iter().zip(&save.zones).zip(&renumbered) {
        let Some(index) = *site else { continue };
        let site = &mut world.sites[index];
        site.admission.visitors.extend(&saved.visitors);
        site.admission.queue.extend(&saved.queue);
        if zones[index as usize].position == zone.position {
            site.move_anchors(&saved.anchors, &world.networks.grounds);
        }
    }
    for visit in world.roster.rows.iter().filter_map(|it| it.mind.task.visit()).filter(|it| it.is_booked()) {
        renumbered[visit.site as usize].into_iter().for_each(|site| world.sites[site].admission.booked += 1);
    }
    world.keep_routes_to_sites();
    world.renumber_sites(&renumbered, &vec![0; renumbered.len()]);
}
