//! The game's own values, and saving the crowd with them.

use gentio_core::{Id, LoadError, Mood};
use gentio_figures::stage::Cue;
use godot::global::{Error, bytes_to_var, var_to_bytes};
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use crate::nodes::manager::showing::looks;
use crate::nodes::manager::*;
use crate::nodes::{name_within, named_within};

/// Whose it is, a clip with its end, and an `EXPRESSION_` constant.
type SavedCue = (Id, Option<(String, f64)>, u8);

/// What the extension adds to the core's save, whose version covers it. Nodes are named by their paths in the level.
#[derive(Default, Serialize, Deserialize)]
struct Extra {
    carry: f64,
    /// Each a dictionary, in Godot's own encoding.
    data: Vec<(Id, Vec<u8>)>,
    cues: Vec<SavedCue>,
    crossings: Vec<(String, bool)>,
    drivers: Vec<(Id, String)>,
    senders: Vec<(Id, String)>,
    offers: Vec<(Id, f64)>,
}

#[godot_api(secondary)]
impl CrowdManager {
    /// Gives someone a value of the game's own, which is saved with the crowd; null removes it. Objects are not saved.
    #[func]
    fn set_agent_data(&mut self, id: i64, key: StringName, value: Variant) {
        if value.is_nil() {
            self.data.get_mut(&id).into_iter().for_each(|values| _ = values.remove(&key));
        } else if self.world.position(id).is_some() {
            self.data.entry(id).or_default().set(&key, &value);
        }
    }

    /// What [method set_agent_data] gave someone, or null. A handler of [signal agent_removed] can still read it.
    #[func]
    fn get_agent_data(&self, id: i64, key: StringName) -> Variant {
        self.data.get(&id).and_then(|values| values.get(&key)).unwrap_or_default()
    }

    /// The whole crowd, for [method load_state]: people, orders, groups, queues, alarms, crossings, the clock and
    /// the game's own values. Empty before the start.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        self.read_names();
        let extra = self.extra().map(|extra| postcard::to_allocvec(&extra).unwrap_or_default());
        let saved = extra.and_then(|extra| self.world.save(&extra).map_err(|refusal| refusal.to_string()));
        self.checked("save_state", saved).unwrap_or_default().into()
    }

    /// Replaces the crowd, in the level where the save was made. Zones and roles are known by their names. They
    /// may have changed, and so may a small part of the level. A save that is refused changes nothing, and an
    /// error says why.
    ///
    /// Before the start, a sound save is kept and takes the place of the population. If it then proves to be from
    /// another level, an error says so and the population is placed.
    #[func]
    pub(crate) fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        self.read_names();
        self.read_ground();
        let outcome = self.world.load(bytes.as_slice());
        let error = match &outcome {
            Ok(_) => Error::OK,
            Err(LoadError::NoSave | LoadError::Newer(_)) => Error::ERR_FILE_UNRECOGNIZED,
            Err(LoadError::Damaged | LoadError::TooLarge(_)) => Error::ERR_FILE_CORRUPT,
            Err(LoadError::OtherLevel) => Error::ERR_INVALID_DATA,
            Err(LoadError::NotStarted) => {
                self.early_save = Some(bytes);
                return Error::OK;
            }
        };
        if let Some(extra) = self.checked("load_state", outcome) {
            self.stop_recording();
            self.take_extra(postcard::from_bytes(&extra).unwrap_or_default());
            self.population = self.world.residents() as i64;
            self.drawing.clear();
        }
        error
    }
}

impl CrowdManager {
    fn extra(&self) -> Result<Extra, String> {
        let level = self.level_node();
        let name = |node: InstanceId| {
            Gd::try_from_instance_id(node).map(|node| name_within(&level, &node)).unwrap_or_default()
        };
        let encode = |(&id, values): (&Id, &VarDictionary)| match var_to_bytes(&values.to_variant()) {
            bytes if bytes.is_empty() => {
                Err(format!("the values of person {id} hold themselves. Take that loop out"))
            }
            bytes => Ok((id, bytes.to_vec())),
        };
        let number = |mood: Option<Mood>| {
            looks::EXPRESSIONS.iter().position(|&it| it == mood).unwrap_or_default() as u8
        };
        let cue = |(&id, cue): (&Id, &Cue)| {
            (id, cue.clip.as_ref().map(|(clip, until)| (clip.to_string(), *until)), number(cue.mood))
        };
        let mut cues: Vec<_> = self.drawing.humanoids.stage.cues.iter().map(cue).collect();
        cues.sort_by_key(|cue| cue.0);
        Ok(Extra {
            carry: self.clock.carry,
            data: self
                .data
                .iter()
                .filter(|it| self.world.position(*it.0).is_some())
                .map(encode)
                .collect::<Result<_, _>>()?,
            cues,
            crossings: self.crossings.states().map(|(node, is_open)| (name(node), is_open)).collect(),
            drivers: self.cast.drivers.iter().map(|(&id, &node)| (id, name(node))).collect(),
            senders: self.behaviors.senders.iter().map(|(&id, &node)| (id, name(node))).collect(),
            offers: self.behaviors.offers.clone().into_iter().collect(),
        })
    }

    fn take_extra(&mut self, extra: Extra) {
        let level = self.level_node();
        let node = |(id, name): (Id, String)| Some((id, named_within::<Node>(&level, &name)?.instance_id()));
        self.clock.carry = if extra.carry.abs() <= 1.0 { extra.carry } else { 0.0 };
        let decode = |(id, bytes): (Id, Vec<u8>)| {
            Some((id, bytes_to_var(&bytes.into()).try_to::<VarDictionary>().ok()?))
        };
        self.data = extra.data.into_iter().filter_map(decode).collect();
        let cue = |(id, clip, mood): SavedCue| {
            (
                id,
                Cue {
                    clip: clip.map(|(clip, until)| (clip.into(), until)),
                    mood: looks::EXPRESSIONS.get(usize::from(mood)).copied().flatten(),
                },
            )
        };
        self.drawing.humanoids.stage.cues = extra.cues.into_iter().map(cue).collect();
        self.crossings = Crossings::default();
        self.crossings.invalidate();
        for (name, is_open) in extra.crossings {
            named_within::<Node3D>(&level, &name)
                .into_iter()
                .for_each(|node| self.crossings.set(node.instance_id(), is_open));
        }
        if let Some(crossings) = self.crossings.poll() {
            self.world.restore_crossings(crossings);
        }
        (self.behaviors.senders, self.behaviors.offers) =
            (extra.senders.into_iter().filter_map(node).collect(), extra.offers.into_iter().collect());
        self.cast.drivers = extra.drivers.into_iter().filter_map(node).collect();
        let unattended: Vec<_> =
            self.world.taken_over().into_iter().filter(|id| !self.cast.drivers.contains_key(id)).collect();
        self.world.release(&unattended);
    }
}
