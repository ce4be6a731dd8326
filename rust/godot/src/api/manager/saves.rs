//! The game's own values, and saving the crowd with them.

use gentio_core::LoadError;
use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;

use super::CrowdManager;
use crate::network;
use crate::saving::file;

#[godot_api(secondary)]
impl CrowdManager {
    /// Gives someone a value of the game's own, which is saved with the crowd; null removes it. Nodes of the scene
    /// and resources that have a file in the project come back as themselves. Other objects are left out of a
    /// save, with a warning.
    #[func]
    fn set_agent_data(&mut self, id: i64, key: StringName, value: Variant) {
        if value.is_nil() || self.snapshot().people().has(id) {
            self.crowd.links.forget_value(id, &key);
            self.crowd.proxies.data.set(id, &key, &value);
        }
    }

    /// What [method set_agent_data] gave someone, here or, for the keys in its [member shared_data], on a replica's server; or null.
    /// A handler of [signal agent_removed] can still read it.
    #[func]
    fn get_agent_data(&self, id: i64, key: StringName) -> Variant {
        let shared = self
            .crowd
            .runner
            .is_replica()
            .then(|| self.snapshot().people().shared_value(id, &key.to_string()));
        shared.flatten().map_or_else(|| self.crowd.proxies.data.get(id, &key), |it| network::variant_of(&it))
    }

    /// The whole crowd, for [method load_state]: people, orders, groups, queues, alarms, crossings, the clock, the
    /// signals that are due and the game's own values. Empty if it fails, as it does before the start.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let saved = self.crowd.save(&self.host());
        self.checked("save_state", saved).unwrap_or_default().into()
    }

    /// Writes what [method save_state] gives to a file. If that fails, or the game dies meanwhile, the file that
    /// was there stays whole.
    #[func]
    fn save_to_file(&mut self, path: GString) -> Error {
        let saved = self.crowd.save(&self.host());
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
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        let outcome = self.crowd.load(&self.host(), &bytes, &mut self.population);
        let error = match &outcome {
            Ok(()) => Error::OK,
            Err(LoadError::NoSave | LoadError::Newer) => Error::ERR_FILE_UNRECOGNIZED,
            Err(LoadError::Damaged | LoadError::TooLarge(_)) => Error::ERR_FILE_CORRUPT,
            Err(LoadError::Replica) => Error::ERR_UNAVAILABLE,
            Err(LoadError::OtherLevel) => Error::ERR_INVALID_DATA,
            Err(LoadError::OutOfMemory(_)) => Error::ERR_OUT_OF_MEMORY,
        };
        self.checked("load_state", outcome);
        error
    }
}
