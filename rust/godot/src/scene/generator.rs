//! Lays out zones.

use gentio_core::{Activity, Place, Preset, Shape, Snapshot, limits};
use godot::prelude::*;

use crate::convert;
use crate::nodes::CrowdSeats;
use crate::nodes::LcpZone;

/// The presets that are wanted, each with its weight.
pub fn read_mix(count: i64, mix: &VarDictionary) -> Result<Vec<(Preset, f32)>, String> {
    if !(0..=limits::GENERATED_PLACES as i64).contains(&count) {
        return Err(format!("count is {count}. Pass a number from 0 to {}", limits::GENERATED_PLACES));
    }
    let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "");
    let mut weights = Preset::ALL.map(|preset| f32::from(mix.is_empty() && preset.is_of_any_town()));
    for (key, weight) in mix.iter_shared() {
        let named = |name: String| Preset::ALL.iter().position(|it| plain(it.name()) == plain(&name));
        let numbered = || usize::try_from(key.try_to::<i64>().ok()?).ok().filter(|&at| at < weights.len());
        let at = convert::text(&key).map_or_else(numbered, named).ok_or_else(|| {
            let names = Preset::ALL.map(|preset| preset.name()).join(", ");
            format!("\"{key}\" in the mix is no preset. Use a PRESET_ constant of LcpZone, or one of these: {names}")
        })?;
        weights[at] +=
            convert::number(&weight).filter(|weight| (0.0..1e9).contains(weight)).ok_or_else(|| {
                format!("the weight of \"{key}\" in the mix is {weight}. Give it a number of 0 or more")
            })?;
    }
    let kinds: Vec<_> = Preset::ALL.into_iter().zip(weights).filter(|kind| kind.1 > 0.0).collect();
    if kinds.is_empty() {
        Err("every weight in the mix is 0. Give a preset a weight above 0".into())
    } else {
        Ok(kinds)
    }
}

/// New nodes with no parent, whose transforms are global.
pub fn lay_out(
    snapshot: Snapshot,
    kinds: &[(Preset, f32)],
    count: i64,
    seed: i64,
) -> Result<Vec<Gd<LcpZone>>, String> {
    let total = snapshot.places().all().len() + count as usize;
    if total > limits::PLACES {
        return Err(format!("that makes {total} zones, and the limit is {}. Ask for fewer", limits::PLACES));
    }
    let has_doors = kinds.iter().any(|it| it.0.place().activity == Activity::Inside);
    let models: Vec<_> = kinds
        .iter()
        .map(|&(preset, weight)| (if has_doors { preset.in_city() } else { preset.place() }, weight))
        .collect();
    let places = snapshot.places().lay_out(&models, count as usize, seed.cast_unsigned());
    Ok(places.iter().map(|(kind, place)| zone_of(kinds[*kind].0, place)).collect())
}

/// A new node of `preset`, with the position, shape, activity and interests of `place`.
pub fn zone_of(preset: Preset, place: &Place) -> Gd<LcpZone> {
    let mut zone = LcpZone::new_alloc();
    let number = Preset::ALL.iter().position(|&other| other == preset).unwrap_or_default();
    zone.call("apply_preset", vslice![number as i64]);
    zone.set_name(&GString::from(preset.name()).to_pascal_case().to_string());
    zone.set_position(convert::to_godot(place.position));
    zone.set("activity", &(place.activity as i64).to_variant());
    match place.shape {
        Shape::Circle { radius } => zone.set("radius", &radius.to_variant()),
        Shape::Box { size } => {
            let height = 2.0 * zone.bind().reach().y;
            zone.set("size", &Vector3::new(size.x, height, size.y).to_variant());
        }
    }
    let mut interests = VarDictionary::new();
    for (name, value) in &place.interests {
        // As a script would write it, and not as the nearest 32-bit number.
        interests.set(name.as_str(), (f64::from(*value) * 1000.0).round() / 1000.0);
    }
    zone.set("interests", &interests.to_variant());
    if preset == Preset::Bench {
        let mut seats = CrowdSeats::new_alloc();
        seats.set_name("Seats");
        for (name, value) in
            [("rows", 1.to_variant()), ("columns", 3.to_variant()), ("builds_stand", true.to_variant())]
        {
            seats.set(name, &value);
        }
        zone.add_child(&seats);
    }
    zone
}

/// Adds the zones that [`lay_out`] made to `level`. Returns those that no script has freed as they came.
pub fn add_to(mut level: Gd<Node>, zones: Vec<Gd<LcpZone>>) -> Array<Gd<LcpZone>> {
    let edited = level.get_tree_or_null().and_then(|tree| tree.get_edited_scene_root());
    let owner = edited.filter(|root| root.is_ancestor_of(&level)).unwrap_or_else(|| level.clone());
    let to_local = level.clone().try_cast::<Node3D>().map(|it| it.get_global_transform().affine_inverse());
    for mut zone in zones.iter().cloned() {
        let global = zone.get_transform();
        zone.set_transform(to_local.as_ref().map_or(global, |&to_local| to_local * global));
        level.add_child_ex(&zone).force_readable_name(true).done();
        if zone.is_instance_valid() {
            zone.set_owner(&owner);
            zone.get_children()
                .iter_shared()
                .filter(|it| it.is_class("CrowdSeats"))
                .for_each(|mut it| it.set_owner(&owner));
        }
    }
    zones.into_iter().filter(Gd::is_instance_valid).collect()
}
