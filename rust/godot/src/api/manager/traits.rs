//! The `traits` argument of `spawn`.

use gentio_core::{Personality, Traits};

use crate::convert::{self, Options};

pub fn read(table: &Options) -> Result<Traits, String> {
    let mut traits = Traits::default();
    for (name, value) in table.0.iter_shared() {
        let field = match convert::text(&name).as_deref() {
            Some("look_seed") => {
                let not_whole = |_| format!("the trait look_seed is \"{value}\". Give it a whole number");
                let from_json = |error| {
                    value.try_to::<f64>().ok().filter(|it| it.fract() == 0.0).map(|it| it as i64).ok_or(error)
                };
                traits.look_seed = Some(value.try_to().or_else(from_json).map_err(not_whole)?);
                continue;
            }
            Some("age") => &mut traits.age,
            Some("height") => &mut traits.height,
            Some("weight") => &mut traits.weight,
            Some("preferred_speed") => &mut traits.preferred_speed,
            other => match Personality::NAMES.iter().position(|&it| Some(it) == other) {
                Some(index) => &mut traits.personality[index],
                None => {
                    let rest = Personality::NAMES.join(", ");
                    return Err(format!(
                        "\"{name}\" is no trait. Use age, height, weight, preferred_speed, look_seed, {rest}"
                    ));
                }
            },
        };
        let not_a_number = || format!("the trait {name} is \"{value}\". Give it a number");
        *field = Some(convert::number(&value).ok_or_else(not_a_number)?);
    }
    Ok(traits)
}
