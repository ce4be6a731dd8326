//! Tells cheaply whether a level has to be read again.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use godot::prelude::*;

use super::geometry::names;
use super::geometry::{Form, Geometry};
use super::navigation::{Navigation, NavigationMap};
use super::shift::Offset;
use super::survey::Survey;
use super::{GroundSettings, source};
use crate::convert;
use crate::scene::Host;

/// A number that changes with what shapes the ground of a level that is in the tree. It reads no drawn mesh's
/// vertices, and holds for this run only. It runs the scripts of geometry parsers.
///
/// `navigation` is kept from one call to the next, so that it warns of each problem once.
pub fn signature(host: &Host, settings: &GroundSettings, navigation: &mut Navigation) -> u64 {
    let (survey, mut hasher) = (Survey::of(&host.level, settings.collision_mask), DefaultHasher::new());
    let GroundSettings { source, bounds, step_height, slope, .. } = *settings;
    navigation.read(&survey.navigation, NavigationMap::of(&host.level, host.map), Offset::default());
    let zones: Vec<_> = host.zone_positions().into_iter().map(convert::to_core).collect();
    (source, navigation.areas().next().is_some() && source::suggests_marks(navigation, &zones))
        .hash(&mut hasher);
    feed(&mut hasher, vslice![bounds.unwrap_or_default(), step_height, slope, navigation.link_reach()]);
    navigation.areas().for_each(|area| area.hash(&mut hasher));
    for link in navigation.links() {
        let [from, to] = link.ends.map(convert::to_godot);
        feed(&mut hasher, vslice![from, to, link.is_two_way, link.cost, link.enter_cost, link.layers]);
    }
    let mut forms = HashMap::new();
    let Geometry { pieces, .. } = Geometry::of(&host.level, &survey, settings);
    settings.costs.problems(&pieces).hash(&mut hasher);
    for (_, names) in names::of(if settings.costs.is_empty() { &[] } else { &pieces }) {
        settings.costs.of(&names).iter().for_each(|cost| cost.map(f32::to_bits).hash(&mut hasher));
    }
    for piece in &pieces {
        let form = *forms.entry(Rc::as_ptr(&piece.form)).or_insert_with(|| of_form(&piece.form));
        (form, piece.sides).hash(&mut hasher);
        feed(&mut hasher, vslice![piece.bounds.unwrap_or_default(), piece.transform]);
    }
    hasher.finish()
}

fn of_form(form: &Form) -> u64 {
    let mut hasher = DefaultHasher::new();
    match form {
        Form::Mesh(mesh) => mesh.instance_id().hash(&mut hasher),
        Form::Faces(faces) => faces
            .as_flattened()
            .iter()
            .for_each(|corner| corner.to_array().map(f32::to_bits).hash(&mut hasher)),
        Form::Heights(map) => map.hash(&mut hasher),

        Form::Plane(plane) => feed(&mut hasher, vslice![*plane]),
        Form::Missing(problem) => problem.hash(&mut hasher),
    }
    hasher.finish()
}

fn feed(hasher: &mut DefaultHasher, values: &[Variant]) {
    values.iter().for_each(|value| value.hash_u32().hash(hasher));
}
