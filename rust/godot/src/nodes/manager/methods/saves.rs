//! The game's own values, and saving the crowd with them.

use std::collections::HashSet;

use gentio_core::{Id, LoadError, Mood, Save};
use gentio_view::Cue;
use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;

use crate::nodes::is_settled;
use crate::nodes::manager::running::behaviors::Message;
use crate::nodes::manager::showing::looks;
use crate::nodes::manager::*;
use crate::saving::nodes::Search;
use crate::saving::{CueRecord, Records, file, values};

/// Warnings printed for one save or load.
const MOST_WARNINGS: usize = 10;

#[godot_api(secondary)]
impl CrowdManager {
    /// Gives someone a value of the game's own, which is saved with the crowd; null removes it. Nodes of the scene
    /// and resources that have a file in the project come back as themselves. Other objects are left out of a
    /// save, with a warning.
    #[func]
    fn set_agent_data(&mut self, id: i64, key: StringName, value: Variant) {
        if value.is_nil() || self.world.position(id).is_some() {
            self.unlinked.values.retain(|it| it.0 != id || key != it.1.as_str());
            self.data.set(id, &key, &value);
        }
    }

    /// What [method set_agent_data] gave someone, or null. A handler of [signal agent_removed] can still read it.
    #[func]
    fn get_agent_data(&self, id: i64, key: StringName) -> Variant {
        self.data.get(id, &key)
    }

    /// The whole crowd, for [method load_state]: people, orders, groups, queues, alarms, crossings, the clock, the
    /// signals that are due and the game's own values. Empty if it fails, as it does before the start.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let saved = self.save();
        self.checked("save_state", saved).unwrap_or_default().into()
    }

    /// Writes what [method save_state] gives to a file. If that fails, or the game dies meanwhile, the file that
    /// was there stays whole.
    #[func]
    fn save_to_file(&mut self, path: GString) -> Error {
        let saved = self.save();
        let Some(bytes) = self.checked("save_to_file", saved) else { return Error::ERR_UNAVAILABLE };
        let outcome = file::replace(&ProjectSettings::singleton().globalize_path(&path).to_string(), &bytes);
        let problem = |error| {
            format!(
                "\"{path}\" cannot be written ({error}). Pass a path in a folder that exists and has room"
            )
        };
        self.checked("save_to_file", outcome.map_err(problem))
            .map_or(Error::ERR_FILE_CANT_WRITE, |()| Error::OK)
    }

    /// Replaces the crowd, in the level where the save was made. The level, its zones and the roles may have been
    /// edited since. Signals follow for everyone who comes, goes or is in another zone. A save that is refused
    /// changes nothing, and an error says why.
    ///
    /// Before the start, its people are `away` until then, and take the place of the population. If it then proves
    /// to be from another level, an error says so and the population is placed.
    #[func]
    pub(crate) fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        let outcome = self.load(&bytes);
        let error = match &outcome {
            Ok(()) => Error::OK,
            Err(LoadError::NoSave | LoadError::Newer) => Error::ERR_FILE_UNRECOGNIZED,
            Err(LoadError::Damaged | LoadError::TooLarge(_)) => Error::ERR_FILE_CORRUPT,
            Err(LoadError::OtherLevel) => Error::ERR_INVALID_DATA,
            Err(LoadError::OutOfMemory(_)) => Error::ERR_OUT_OF_MEMORY,
        };
        self.checked("load_state", outcome);
        error
    }
}

impl CrowdManager {
    /// A level that is half out of the tree counts as it was when it was whole.
    fn read_for_saves(&mut self) {
        if is_settled(&self.level_node()) {
            self.read_names();
            self.read_ground();
        } else {
            self.read_roles();
        }
        self.world.take_events(&mut self.events);
    }

    fn save(&mut self) -> Result<Vec<u8>, gentio_core::Refusal> {
        if !self.world.is_started() {
            return Err(gentio_core::Refusal::NotStarted);
        }
        if is_settled(&self.level_node()) {
            self.read_for_saves();
            self.read_crossings();
        }
        self.world.take_events(&mut self.events);
        let mut warnings = Vec::new();
        let records = self.records(&mut |warning| warnings.push(warning)).write();
        self.world
            .save(self.events.make_contiguous(), &records)
            .inspect(|_| self.warn("save_state", warnings))
    }

    fn records(&self, warn: &mut dyn FnMut(String)) -> Records {
        let level = self.level_node();
        let record =
            |id: InstanceId| Some(self.first_paths.record(&level, &Gd::try_from_instance_id(id).ok()?));
        let of_person = |(&id, &node): (&Id, &InstanceId)| Some((id, record(node)?));
        let in_the_scene = |node: &Gd<Node>| {
            let record = self.first_paths.record(&level, node);
            (!crate::nodes::name_within(&level, node).is_empty()).then_some(record)
        };
        let removal = |event: &Event| if let Event::Removed(id) = *event { Some(id) } else { None };
        let leaving: HashSet<_> = self.events.iter().filter_map(removal).collect();
        let kept =
            self.data.all().filter(|(id, _)| leaving.contains(id) || self.world.position(*id).is_some());
        let mut values: Vec<_> =
            kept.flat_map(|(id, own)| values::records(id, own, &in_the_scene, warn)).collect();
        values.extend(self.unlinked.values.iter().cloned());
        let number = |mood: Option<Mood>| {
            looks::EXPRESSIONS.iter().position(|&it| it == mood).unwrap_or_default() as u8
        };
        let cue = |(&id, cue): (&Id, &Cue)| {
            (id, cue.clip.as_ref().map(|(clip, until)| (clip.to_string(), *until)), number(cue.mood))
        };
        let mut cues: Vec<_> = self.drawing.cues().iter().map(cue).collect();
        cues.sort_by_key(|cue| cue.0);
        let followed = |(index, key): (usize, Option<u64>)| match key? {
            0 => self.unlinked.followed.get(index).cloned().flatten(),
            key => record(convert::node_of::<Node>(key)?.instance_id()),
        };
        let crossings = self.crossings.states().filter_map(|(node, is_open)| Some((record(node)?, is_open)));
        let broadcast = |it: &Message| (it.topic.to_string(), convert::to_core(it.position), it.radius);
        let (drivers, senders) = (self.cast.drivers.iter(), self.behaviors.senders.iter());
        Records {
            clock: (self.clock.carry, self.cast.driven_at),
            values,
            cues,
            crossings: self.unlinked.crossings.iter().cloned().chain(crossings).collect(),
            followed: self.world.quarry_keys().into_iter().enumerate().map(followed).collect(),
            drivers: self.unlinked.drivers.iter().cloned().chain(drivers.filter_map(of_person)).collect(),
            senders: self.unlinked.senders.iter().cloned().chain(senders.filter_map(of_person)).collect(),
            offers: self.behaviors.offers.clone().into_iter().collect(),
            broadcasts: self.behaviors.messages.iter().map(broadcast).collect(),
        }
    }

    fn load(&mut self, bytes: &PackedByteArray) -> Result<(), LoadError> {
        let (save, level, mut warnings) = (Save::read(bytes.as_slice())?, self.level_node(), Vec::new());
        let mut records = Records::read(&save.engine, |warning| warnings.push(warning))?;
        let restored = records.values.iter().map(|it| values::restore(&it.2, &level));
        let restored: Vec<_> = restored.collect::<Option<_>>().ok_or(LoadError::Damaged)?;
        self.read_for_saves();
        let removed = self.world.load(save, self.events.make_contiguous())?;
        self.stop_recording();
        self.events.clear();
        self.data.begin_load(&removed);
        self.cast.replace(&removed);
        for ((id, key, _), restored) in records.values.iter().zip(&restored) {
            self.data.set(*id, &key.into(), &restored.value);
        }
        let mut restored = restored.iter();
        records.values.retain(|_| restored.next().is_some_and(|it| it.missing.is_some()));
        self.take_records(records);
        self.early_save = (!self.world.is_started())
            .then(|| (bytes.clone(), self.early_save.take().map_or(self.population, |it| it.1)));
        self.population = self.world.residents() as i64;
        self.warn("load_state", warnings);
        Ok(())
    }

    /// Keeps what names a node for [`Self::relink`].
    pub(crate) fn take_records(&mut self, mut records: Records) {
        let (carry, driven_at) = records.clock;
        self.clock.carry = if carry.abs() <= 1.0 { carry } else { 0.0 };
        self.cast.driven_at = driven_at.min(self.world.time());
        let cue = |(id, clip, mood): CueRecord| {
            let mood = looks::EXPRESSIONS.get(usize::from(mood)).copied().flatten();
            (id, Cue { clip: clip.map(|(clip, until)| (clip.into(), until)), mood })
        };
        *self.drawing.cues_mut() = records.cues.drain(..).map(cue).collect();
        let message = |(topic, position, radius): (String, _, _)| Message {
            topic: StringName::from(&topic),
            position: convert::to_godot(position),
            radius,
        };
        self.behaviors.messages = records.broadcasts.drain(..).map(message).collect();
        self.behaviors.offers = records.offers.drain(..).collect();
        (self.behaviors.senders, self.cast.drivers, self.crossings) = Default::default();
        self.bodies.let_go();
        self.drawing.clear();
        (self.unlinked, self.has_new_links) = (records, true);
        self.link_nodes();
        self.crossings.invalidate();
        self.crossings.poll().into_iter().for_each(|crossings| self.world.restore_crossings(crossings));
    }

    /// Finds the nodes of a save that the level has by now.
    pub(crate) fn link_nodes(&mut self) {
        let level = self.level_node();
        self.world.name_quarries(|index| {
            let node = self.unlinked.followed.get(index)?.as_ref()?.find(&level, Search::Anywhere)?;
            Some(convert::key(&node))
        });
        self.unlinked.crossings.retain(|(node, is_open)| {
            let found = node.find(&level, Search::InPlace).filter(|it| it.is_class("Node3D"));
            found.inspect(|it| self.crossings.set_unless_known(it.instance_id(), *is_open)).is_none()
        });
        for (unlinked, linked, search) in [
            (&mut self.unlinked.drivers, &mut self.cast.drivers, Search::Anywhere),
            (&mut self.unlinked.senders, &mut self.behaviors.senders, Search::Anywhere),
        ] {
            unlinked.retain(|(id, node)| {
                node.find(&level, search)
                    .inspect(|it| _ = linked.entry(*id).or_insert(it.instance_id()))
                    .is_none()
            });
        }
    }

    /// Before the first tick after a load, by when the game has had time to add its nodes. Those who follow one that
    /// is still missing, or are moved by one, are free again. A crossing may come with later ground.
    pub(crate) fn relink(&mut self) {
        if !std::mem::take(&mut self.has_new_links) {
            return;
        }
        self.link_nodes();
        let (level, mut warnings) = (self.level_node(), Vec::new());
        let crossings = std::mem::take(&mut self.unlinked.crossings);
        let unlinked = std::mem::replace(&mut self.unlinked, Records { crossings, ..Records::default() });
        for (id, key, tokens) in unlinked.values {
            let Some(restored) =
                values::restore(&tokens, &level).filter(|_| self.world.position(id).is_some())
            else {
                continue;
            };
            self.data.set(id, &StringName::from(&key), &restored.value);
            warnings.extend(restored.missing.map(|path| {
                format!("the value \"{key}\" of person {id} held \"{path}\", which is not there, so it holds null. Add that before the next tick after a load")
            }));
        }
        let mut unattended = self.world.taken_over();
        unattended.retain(|id| !self.cast.drivers.contains_key(id));
        self.world.release(&unattended);
        self.warn("load_state", warnings);
    }

    fn warn(&self, call: &str, warnings: Vec<String>) {
        warnings
            .iter()
            .take(MOST_WARNINGS)
            .for_each(|it| report::warning(&self.base(), format_args!("{call}: {it}")));
        if let more @ 1.. = warnings.len().saturating_sub(MOST_WARNINGS) {
            report::warning(&self.base(), format_args!("{call}: the same goes for {more} more values"));
        }
    }
}
