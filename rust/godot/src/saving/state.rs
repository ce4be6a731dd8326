//! Turns the parts of a crowd into a save, and back.

use std::collections::HashSet;
use std::collections::btree_map::Entry;

use gentio_core::{Command, Event, Id, LoadError, Refusal, Save};
use godot::prelude::*;

use super::values::{self, Restored};
use super::{NodeLinks, Records, props, warn};
use crate::proxies::{CrossingNodes, CuedObjects, Message, Proxies};
use crate::runner::Runner;
use crate::scene::Host;
use crate::{convert, tree};

/// All that a save is made of.
pub struct Parts<'a> {
    pub runner: &'a mut Runner,
    pub proxies: &'a mut Proxies,
    pub links: &'a mut NodeLinks,
}

pub fn save(host: &Host, mut parts: Parts) -> Result<Vec<u8>, Refusal> {
    let mut warnings = Vec::new();
    let records = records_of(&host.level, &mut parts, &mut |warning| warnings.push(warning));
    parts.runner.save(&records.write()).inspect(|_| warn(&host.node, "save_state", &warnings))
}

/// A save that has been read, and has changed nothing yet.
pub struct OpenedSave {
    core: Save,
    records: Records,
    /// One for each of the records' values.
    values: Vec<Restored>,
    /// What is applied after the load.
    commands: Vec<Command>,
    warnings: Vec<String>,
}

impl OpenedSave {
    pub fn read(bytes: &[u8], level: &Gd<Node>) -> Result<Self, LoadError> {
        let (core, mut warnings) = (Save::read(bytes)?, Vec::new());
        let (records, commands) = Records::read(&core.engine, |warning| warnings.push(warning))?;
        let values = records.values.iter().map(|it| values::restore(&it.2, level));
        let values = values.collect::<Option<_>>().ok_or(LoadError::Damaged)?;
        Ok(Self { core, records, values, commands, warnings })
    }

    /// Changes nothing if the simulation refuses it.
    pub fn load(self, host: &Host, parts: Parts) -> Result<(), LoadError> {
        let Self { core, mut records, values, commands, mut warnings } = self;
        let removed = parts.runner.load(core)?;
        commands.into_iter().for_each(|command| parts.runner.submit(command));
        parts.proxies.data.begin_load(&removed);
        parts.proxies.promotions.replace(&removed);
        for ((id, key, _), restored) in records.values.iter().zip(&values) {
            parts.proxies.data.set(*id, &key.into(), &restored.value);
        }
        for (key, path) in records.props.drain(..) {
            match values::resource(&path).and_then(|it| it.try_cast().ok()) {
                Some(mesh) => _ = parts.proxies.cued.meshes.insert(key, mesh),
                None => warnings.push(format!(
                    "the prop \"{path}\" is not there, so nobody carries it. Put that file back"
                )),
            }
        }
        for (key, tokens) in records.prop_shapes.drain(..) {
            // In the run that saved it, the mesh itself may still be there.
            if let Entry::Vacant(entry) = parts.proxies.cued.meshes.entry(key) {
                match values::restore(&tokens, &host.level).and_then(|it| props::rebuild(&it.value)) {
                    Some(mesh) => _ = entry.insert(mesh),
                    None => warnings
                        .push("a prop's mesh is damaged, so nobody carries it. Call set_prop again".into()),
                }
            }
        }
        let mut values = values.iter();
        records.values.retain(|_| values.next().is_some_and(|it| it.missing.is_some()));
        restore(&host.level, parts, records);
        warn(&host.node, "load_state", &warnings);
        Ok(())
    }
}

/// Drops what is left of a save that was loaded before the start, and refused at it.
pub fn discard(level: &Gd<Node>, parts: Parts) {
    parts.proxies.data.retain(|id| parts.runner.snapshot().people().has(id));
    restore(level, parts, Records::default());
}

fn records_of(level: &Gd<Node>, parts: &mut Parts, warn: &mut dyn FnMut(String)) -> Records {
    let Parts { runner, proxies, links } = parts;
    let removal = |event: &Event| if let Event::Removed(id) = *event { Some(id) } else { None };
    let leaving: HashSet<_> = runner.pending_events().iter().filter_map(removal).collect();
    let (snapshot, unlinked) = (runner.snapshot(), links.unlinked());
    let record = |id: InstanceId| Some(links.record(level, &Gd::try_from_instance_id(id).ok()?));
    let of_person = |(id, node): (Id, InstanceId)| Some((id, record(node)?));
    let in_the_scene =
        |node: &Gd<Node>| (!tree::name_within(level, node).is_empty()).then(|| links.record(level, node));
    let kept = proxies.data.all().filter(|(id, _)| leaving.contains(id) || snapshot.people().has(*id));
    let mut values: Vec<_> =
        kept.flat_map(|(id, own)| values::records(id, own, &in_the_scene, warn)).collect();
    values.extend(unlinked.values.iter().cloned());
    let mut followed = Vec::new();
    for (number, key) in snapshot.people().followed().map(|(number, key)| (number as usize, key)) {
        followed.resize(followed.len().max(number + 1), None);
        followed[number] = match key {
            0 => unlinked.followed.get(number).cloned().flatten(),
            key => convert::node_of::<Node>(key).map(|node| links.record(level, &node)),
        };
    }
    let crossings = proxies.crossings.states().filter_map(|(node, is_open)| Some((record(node)?, is_open)));
    let broadcast = |it: &Message| (it.topic.to_string(), convert::to_core(it.position), it.radius);
    let (drivers, senders) = (proxies.drivers.all(), proxies.behaviors.senders());
    let cued = CuedObjects::used(snapshot);
    let watched = proxies.cued.nodes.iter().filter_map(|(&key, &node)| Some((key, record(node)?)));
    let carried = proxies.cued.meshes.iter().filter(|it| cued.contains(it.0));
    let (named, unnamed): (Vec<_>, Vec<_>) =
        carried.partition(|it| values::is_of_the_project(&it.1.get_path().to_string()));
    Records {
        props: named.into_iter().map(|(&key, mesh)| (key, mesh.get_path().to_string())).collect(),
        prop_shapes: unnamed
            .into_iter()
            .map(|(&key, mesh)| (key, values::tokens(&props::describe(mesh))))
            .collect(),
        watched: unlinked.watched.iter().cloned().chain(watched).filter(|it| cued.contains(&it.0)).collect(),
        clock: (runner.clock().carry(), proxies.drivers.read_at()),
        values,
        crossings: unlinked.crossings.iter().cloned().chain(crossings).collect(),
        followed,
        drivers: unlinked.drivers.iter().cloned().chain(drivers.filter_map(of_person)).collect(),
        senders: unlinked.senders.iter().cloned().chain(senders.filter_map(of_person)).collect(),
        offers: proxies.behaviors.offers(),
        players: proxies.players.saved(),
        broadcasts: proxies.behaviors.messages().map(broadcast).collect(),
    }
}

/// What names a node is left to the links.
fn restore(level: &Gd<Node>, Parts { runner, proxies, links }: Parts, mut records: Records) {
    let (carry, drivers_read_at) = records.clock;
    runner.clock_mut().set_carry(carry);
    proxies.drivers.restore(drivers_read_at.min(runner.snapshot().time()));
    let message = |(topic, position, radius): (String, _, _)| Message {
        topic: StringName::from(&topic),
        position: convert::to_godot(position),
        radius,
    };
    let messages = records.broadcasts.drain(..).map(message).collect();
    proxies.behaviors.restore(messages, records.offers.drain(..).collect());
    proxies.crossings = CrossingNodes::default();
    proxies.bodies.let_go();
    if runner.is_lockstep() {
        proxies.players.restore(std::mem::take(&mut records.players));
    }
    links.begin_load(records);
    links.link(level, runner, proxies);
    proxies.crossings.restore(runner);
}
