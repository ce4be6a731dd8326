//! Reads of one person what a client may be told.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::agents::{CuedClip, Movement, Ride, Stance, Walker};
use crate::base::Id;
use crate::base::id_map::IdMap;
use crate::base::plan::lift;
use crate::snapshot::Snapshot;
use crate::wire::{Body, Clip, Conduct, Cue, Fall, Motion, Occupation, Stamp, Values, name_key};

/// What the game has given to be shared.
#[derive(Default)]
pub(super) struct Shared {
    pub values: IdMap<Values>,
    /// From the game's key for a mesh or a node to the key of its name, and from there to the name.
    pub keys: FxHashMap<u64, u32>,
    pub names: BTreeMap<u32, Arc<str>>,
}

/// Someone as they are now.
pub(super) struct Sighting<'a> {
    pub id: Id,
    pub body: Body,
    pub conduct: Conduct,
    pub cue: Option<Cue>,
    pub values: Option<&'a Values>,
    /// In the level's coordinates, or in those of the carrier.
    pub position: Vec3,
    pub velocity: Vec3,
    pub heading: Vec2,
    pub carrier: Option<u32>,
}

impl Sighting<'_> {
    pub fn motion(&self, time: Stamp) -> Motion {
        Motion::new(time, self.position, self.velocity, self.heading, self.carrier)
    }
}

pub(super) struct Observer<'a> {
    pub snapshot: Snapshot<'a>,
    pub shared: &'a Shared,
    /// The key of the name of each row of the role table.
    roles: Vec<u32>,
    /// For each who rides a carrier: the key of its name, and from global coordinates to its own as of the last tick.
    riders: IdMap<(u32, Affine3A)>,
}

impl<'a> Observer<'a> {
    pub fn new(snapshot: Snapshot<'a>, shared: &'a Shared) -> Self {
        let mut riders = IdMap::default();
        for (carrier, voyage) in snapshot.scenery.carriers().iter().zip(&snapshot.crowd.transit.voyages) {
            let frame = (name_key(&carrier.name), voyage.state.pose.unwrap_or(carrier.pose).inverse());
            riders.extend(voyage.state.riders.iter().map(|it| (it.id, frame)));
        }
        Self {
            snapshot,
            shared,
            roles: snapshot.role_rows().iter().map(|it| name_key(&it.name)).collect(),
            riders,
        }
    }

    /// How far the level's coordinates lie from the global ones.
    pub fn shift(&self) -> Vec3 {
        self.snapshot.scenery.networks().terrain().shift()
    }

    /// `feet` are global.
    pub fn sight(&self, slot: usize, walker: &Walker, feet: Vec3) -> Sighting<'a> {
        let (crowd, poses) = (self.snapshot.crowd, self.snapshot.poses());
        let (record, is_moving) =
            (&crowd.roster[walker.row as usize], walker.legs.movement != Movement::Stand);
        let (id, stance, is_aloft) =
            (record.who.id, record.mind.stance, walker.is_aloft() || walker.is_on_link() || walker.rides());
        let occupation = Occupation {
            pastime: poses.pastime(slot as u32).map(Into::into),
            seat: (stance == Stance::Sit)
                .then(|| poses.seat(slot as u32))
                .flatten()
                .map(|it| (100.0 * it + 0.5) as u8),
            pace: if walker.rides() && is_moving { (10.0 * walker.speed + 0.5) as u8 } else { 0 },
        };
        let state = self.snapshot.people().state_in(walker.row as usize);
        let velocity = walker.velocity(crowd.time.last_tick);
        let mut sighting = Sighting {
            id,
            body: Body::of(&record.who, self.roles[record.who.role as usize]),
            conduct: Conduct::new(
                state,
                (record.mood(walker.stalled), stance),
                is_aloft,
                walker.ride,
                occupation,
            ),
            cue: self.cue(id, is_moving),
            values: self.shared.values.get(&id),
            position: feet - self.shift(),
            // On the ground a client finds the height for itself.
            velocity: if is_aloft { velocity } else { velocity.with_y(0.0) },
            heading: walker.at(crowd.time.ticks, 1.0).1,
            carrier: None,
        };
        if let Some(&(carrier, inward)) = self.riders.get(&id).filter(|_| walker.ride == Ride::Carrier) {
            sighting.heading =
                inward.transform_vector3(lift(sighting.heading, 0.0)).xz().normalize_or(Vec2::X);
            let own = if is_moving { walker.speed } else { 0.0 };
            (sighting.position, sighting.velocity) =
                (inward.transform_point3(feet), lift(sighting.heading * own, 0.0));
            sighting.carrier = Some(carrier);
        }
        sighting
    }

    fn cue(&self, id: Id, is_moving: bool) -> Option<Cue> {
        let (crowd, key) = (self.snapshot.crowd, |own: u64| self.shared.keys.get(&own).copied());
        let fall = crowd.falls.get(id).map(Fall::of);
        let Some(cue) = crowd.cues.get(id) else { return fall.map(|_| Cue { fall, ..Cue::default() }) };
        let clip = |it: &CuedClip, has_begun: bool| Clip {
            name: it.name.clone(),
            from: has_begun.then(|| Stamp::of(it.from)),
            until: Stamp::of(it.until),
        };
        let cue = Cue {
            clip: cue.clip_at(crowd.time.now).map(|it| clip(it, !(is_moving && it.is_own()))),
            once: cue.once.as_ref().map(|it| clip(it, true)),
            mood: cue.mood.map(|it| it as u8),
            tint: cue.tint,
            gait: cue.gait.clone(),
            watched: cue.watched.and_then(key),
            props: cue.props.iter().filter_map(|it| Some((it.bone.clone(), key(it.mesh)?))).collect(),
            jostled_at: cue.jostled_at.map(Stamp::of),
            look_seed: cue.look_seed,
            fall,
        };
        Some(cue).filter(|it| *it != Cue::default() && it.is_sound())
    }
}
