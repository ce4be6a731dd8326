//! Reads what the user has set on a character.

use gentio_figures::{PartGroup, Variety};
use godot::prelude::*;

use crate::convert;

/// The items of any kind of array, or else the value alone.
fn items(value: &Variant) -> Vec<Variant> {
    match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().collect(),
        VariantType::PACKED_STRING_ARRAY => {
            value.to::<PackedStringArray>().as_slice().iter().map(|it| it.to_variant()).collect()
        }
        VariantType::PACKED_COLOR_ARRAY => {
            value.to::<PackedColorArray>().as_slice().iter().map(|it| it.to_variant()).collect()
        }
        _ => vec![value.clone()],
    }
}

fn names(value: &Variant) -> Option<Vec<String>> {
    items(value).iter().map(convert::text).collect()
}

/// Each clip with each of its animations, or with an empty name.
pub fn clips(clips: &VarDictionary) -> Result<Vec<(String, String)>, String> {
    let mut asked = Vec::new();
    for (clip, value) in clips.iter_shared() {
        let (clip, mut names) = convert::text(&clip).zip(names(&value)).ok_or_else(|| {
            format!("clips maps {clip} to {value}. Make them names, as in {{walk = \"Walk\", idle = [\"Idle\", \"Bored\"]}}")
        })?;
        names.extend(names.is_empty().then(String::new));
        asked.extend(names.into_iter().map(|name| (clip.clone(), name)));
    }
    Ok(asked)
}

/// `groups` are the optional parts and the required ones. What is amiss is left out, and worded.
pub fn variety(palettes: &VarDictionary, groups: [&AnyArray; 2]) -> (Variety, Vec<String>) {
    let (mut variety, mut problems) = (Variety::default(), Vec::new());
    let color = |it: &Variant| {
        let color = (it.get_type() == VariantType::COLOR).then(|| convert::bytes(it.to()));
        color.map(|[red, green, blue, _]| [red, green, blue])
    };
    for (name, colors) in palettes.iter_shared() {
        match convert::text(&name).zip(items(&colors).iter().map(color).collect::<Option<Vec<_>>>()) {
            Some(palette) => variety.palettes.extend(Some(palette).filter(|it| !it.1.is_empty())),
            None => problems
                .push(format!("its palettes map {name} to {colors}. Map a name to an array of colours")),
        }
    }
    for (groups, is_required) in groups.into_iter().zip([false, true]) {
        // The inspector's "Add Element" inserts null.
        for group in groups.iter_shared().filter(|it| !it.is_nil()) {
            match names(&group) {
                Some(mut names) => {
                    names.retain(|it| !it.is_empty());
                    variety.groups.push(PartGroup { names, is_required });
                }
                None => {
                    problems.push(format!("its parts have the group {group}. Make each an array of names"))
                }
            }
        }
    }
    (variety, problems)
}
