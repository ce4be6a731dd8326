//! The `traits` argument of `spawn`.

use gentio_core::Traits;
use godot::meta::GodotImmutable;
use godot::prelude::*;

use crate::convert;

/// A dictionary that may have a default, which gdext refuses to a bare one.
#[derive(GodotConvert, Clone, Debug)]
#[godot(transparent)]
pub struct TraitTable(VarDictionary);

// SAFETY: the only value that gdext shares is the default, which is empty and read-only.
#[allow(unsafe_code)]
unsafe impl GodotImmutable for TraitTable {}

impl TraitTable {
    pub fn none() -> Self {
        Self(VarDictionary::new().into_read_only())
    }

    pub fn read(&self) -> Result<Traits, String> {
        let mut traits = Traits::default();
        for (name, value) in self.0.iter_shared() {
            let field = match convert::text(&name).as_deref() {
                Some("age") => &mut traits.age,
                Some("height") => &mut traits.height,
                Some("weight") => &mut traits.weight,
                Some("preferred_speed") => &mut traits.preferred_speed,
                _ => {
                    return Err(format!(
                        "\"{name}\" is no trait. Use age, height, weight or preferred_speed"
                    ));
                }
            };
            let not_a_number = || format!("the trait {name} is \"{value}\". Give it a number");
            *field = Some(convert::number(&value).ok_or_else(not_a_number)?);
        }
        Ok(traits)
    }
}
