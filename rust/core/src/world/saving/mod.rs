//! The whole crowd as bytes: a mark, a version, a CRC-32, and a [`Save`] in postcard's format.
//!
//! Any change to what a [`Save`] holds needs a new version, and a reader for the old one.

mod check;
mod restore;

use std::borrow::Cow;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::stages::days::Clock;
use super::stages::sorting::SavedSorting;
use super::{Id, Refusal, World};
use crate::ground::{Likeness, Spot};
use crate::groups::{Group, GroupId};
use crate::limits;
use crate::minds::{Alarm, Quarry, Record};
use crate::motion::{Cells, Hole, Mover, Walker};
use crate::routes::{DestinationId, SavedRoutes};

const MARK: &[u8] = b"GENTIO-CROWD";
const VERSION: u8 = 1;

/// Why a save changed nothing.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LoadError {
    #[error("the bytes are not a saved crowd. Pass what save_state returned")]
    NoSave,
    #[error("the save is damaged or cut short. Load another")]
    Damaged,
    #[error("the save is of format {0}, and this Gentío reads up to {VERSION}. Update the addon")]
    Newer(u8),
    #[error("the save has {0} bytes, and the limit is {limit}. Load another", limit = limits::SAVE)]
    TooLarge(usize),
    #[error("the save is from a level with other ground. Load it in the level where it was made")]
    OtherLevel,
    /// The save itself is sound.
    #[error("the crowd has no ground yet. Load the save once the crowd has started")]
    NotStarted,
}

#[derive(Serialize, Deserialize)]
struct Save<'a> {
    level: Likeness,
    /// The global position of the origin of all that is local.
    origin: Vec3,
    seed: u64,
    now: f64,
    last_tick: f32,
    ticks: u8,
    clock: Clock,
    roles: Vec<SavedRole>,
    sites: Vec<SavedSite>,
    records: Cow<'a, [Record]>,
    walkers: Cow<'a, [Walker]>,
    /// The heights of the targets of errands, by ground and triangle.
    heights: Vec<([u32; 2], f32)>,
    next_id: Id,
    added: u64,
    groups: Cow<'a, [Group]>,
    /// Into `groups`.
    drilled: Cow<'a, [u32]>,
    ended: Cow<'a, [u32]>,
    last_group: GroupId,
    alarms: Cow<'a, [Alarm]>,
    last_alarm: u32,
    quarries: Cow<'a, [Quarry]>,
    holes: Cow<'a, [Hole]>,
    movers: (Cow<'a, [Mover]>, f64),
    schedule: Schedule<'a>,
    /// One for each ground. They hold only where it is built exactly as it was.
    networks: Vec<SavedNetwork>,
    kept_routes: Vec<(usize, DestinationId)>,
    /// The game's own.
    extra: Cow<'a, [u8]>,
}

/// What it takes to go on in the very same order.
#[derive(Serialize, Deserialize)]
struct Schedule<'a> {
    touched: Cow<'a, [u32]>,
    top_speed: f32,
    steps: usize,
    cells: Cells,
    sorting: SavedSorting,
}

/// Enough for the people of a role that has since been removed.
#[derive(Serialize, Deserialize)]
struct SavedRole {
    name: String,
    tags: Vec<String>,
    color: [f32; 4],
    layers: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedSite {
    name: String,
    position: Vec3,
    anchors: Vec<Option<Spot>>,
    visitors: Vec<Id>,
    queue: Vec<Id>,
}

#[derive(Serialize, Deserialize)]
struct SavedNetwork {
    fingerprint: u32,
    routes: SavedRoutes,
}

/// Puts the mark, the version and the checksum before `body`.
fn seal(body: &[u8]) -> Vec<u8> {
    [MARK, &[VERSION], &checksum(VERSION, body), body].concat()
}

fn checksum(version: u8, body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(version.into());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

fn unseal(bytes: &[u8]) -> Result<Save<'static>, LoadError> {
    match bytes.strip_prefix(MARK).ok_or(LoadError::NoSave)? {
        _ if bytes.len() > limits::SAVE => Err(LoadError::TooLarge(bytes.len())),
        [version, ..] if *version > VERSION => Err(LoadError::Newer(*version)),
        [VERSION, a, b, c, d, body @ ..] if [*a, *b, *c, *d] == checksum(VERSION, body) => {
            postcard::from_bytes(body).ok().filter(Save::is_sound).ok_or(LoadError::Damaged)
        }
        _ => Err(LoadError::Damaged),
    }
}

impl World {
    /// `extra` is the game's own, and comes back from [`Self::load`]. A new ground that is on its way takes over first.
    pub fn save(&mut self, extra: &[u8]) -> Result<Vec<u8>, Refusal> {
        if !self.is_started() {
            return Err(Refusal::NotStarted);
        }
        self.catch_up_ground();
        self.take_early_orders();
        let (roster, networks) = (&self.roster, &self.networks);
        let targets = (0..self.count()).filter_map(|row| {
            let (task, ground) = (roster.rows[row].mind.task, roster.walker(row).ground);
            let spot = task.errand().map(|it| it.target).or_else(|| task.flight()?.refuge)?;
            Some(([ground, spot.triangle], networks.grounds[ground as usize].point(spot).y))
        });
        let role = |role: &crate::Role| SavedRole {
            name: role.name.clone(),
            tags: role.tags.clone(),
            color: role.color,
            layers: role.layers,
        };
        let site = |site: &crate::places::Site| SavedSite {
            name: site.place.name.clone(),
            position: site.place.position,
            anchors: site.floors.iter().map(|floor| floor.map(|it| it.anchor)).collect(),
            visitors: site.admission.visitors.iter().copied().collect(),
            queue: site.admission.queue.iter().copied().collect(),
        };
        let save = Save {
            level: Likeness::of(&self.renewal.level),
            origin: networks.terrain.origin,
            seed: self.seed,
            now: self.now,
            last_tick: self.last_tick,
            ticks: self.ticks,
            clock: self.clock,
            roles: self.roles.rows().iter().map(role).collect(),
            sites: self.sites.all().iter().map(site).collect(),
            records: (&roster.rows).into(),
            walkers: (&roster.walkers).into(),
            heights: targets.collect::<std::collections::BTreeMap<_, _>>().into_iter().collect(),
            next_id: self.next_id(),
            added: roster.added,
            groups: (&self.groups.all).into(),
            drilled: (&self.groups.drilled).into(),
            ended: (&self.groups.free).into(),
            last_group: self.groups.last_id,
            alarms: (&self.alarms).into(),
            last_alarm: self.last_alarm,
            quarries: (&self.quarries).into(),
            holes: (&self.renewal.holes).into(),
            movers: (self.obstacles.all().into(), self.obstacles.read_at()),
            schedule: Schedule {
                touched: (&roster.touched).into(),
                top_speed: roster.top_speed,
                steps: self.profile.steps,
                cells: self.grid.cells(),
                sorting: self.sorting.saved(),
            },
            networks: (networks.grounds.iter().zip(&networks.routes))
                .map(|(ground, routes)| SavedNetwork {
                    fingerprint: ground.fingerprint(),
                    routes: routes.saved(),
                })
                .collect(),
            kept_routes: networks.kept_routes.clone(),
            extra: extra.into(),
        };
        let bytes = seal(&postcard::to_allocvec(&save).unwrap_or_default());
        if bytes.len() > limits::SAVE { Err(Refusal::SaveTooLarge(bytes.len())) } else { Ok(bytes) }
    }

    /// Replaces the crowd, and returns the game's own bytes. Roles and places are known by their names.
    pub fn load(&mut self, bytes: &[u8]) -> Result<Vec<u8>, LoadError> {
        let mut save = unseal(bytes)?;
        if !self.is_started() {
            return Err(LoadError::NotStarted);
        }
        let extra = std::mem::take(&mut save.extra).into_owned();
        self.restore(save)?;
        Ok(extra)
    }

    /// Gives changed bytes of a save the checksum that they would have had. It is for testing the reader.
    #[doc(hidden)]
    pub fn reseal(bytes: &[u8]) -> Vec<u8> {
        seal(bytes.get(MARK.len() + 5..).unwrap_or_default())
    }
}
