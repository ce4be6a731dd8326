//! A role's `schedule` and `needs`, as scripts and tables write them.

use gentio_core::Routine;
use godot::prelude::*;

use crate::convert;

pub fn read(schedule: &VarDictionary, needs: &VarDictionary) -> Routine {
    Routine {
        schedule: schedule.iter_shared().filter_map(|it| appointment(&it)).collect(),
        needs: convert::named_numbers(needs),
    }
}

/// The entries that cannot be read, each as "cause. Fix".
pub fn problems(schedule: &VarDictionary, needs: &VarDictionary) -> Vec<String> {
    [
        super::unreadable("schedule", schedule, appointment, "an hour as the key, and a zone's tag"),
        super::unreadable("needs", needs, convert::named_number, "a name as the key, and seconds"),
    ]
    .concat()
}

fn appointment((key, tag): &(Variant, Variant)) -> Option<(f32, String)> {
    convert::number(key).or_else(|| hour(&convert::text(key)?)).zip(convert::text(tag))
}

/// Written as `8`, `8.5` or `8:30`.
fn hour(text: &str) -> Option<f32> {
    let (hours, minutes) = text.trim().split_once(':').unwrap_or((text.trim(), "0"));
    Some(hours.parse::<f32>().ok()? + minutes.parse::<f32>().ok()? / 60.0)
}

/// As `8:30`.
pub fn clock(hour: f64) -> String {
    let minutes = (hour * 60.0).round();
    format!("{}:{:02}", (minutes / 60.0).floor(), minutes % 60.0)
}

/// The entries of the property `name`, such as `8:30 office` and `hunger 3000`.
pub fn to_words(name: &str, table: &VarDictionary) -> Vec<String> {
    match name {
        "schedule" => table
            .iter_shared()
            .filter_map(|it| appointment(&it))
            .map(|(hour, tag)| format!("{} {tag}", clock(hour.into())).trim().into())
            .collect(),
        _ => {
            convert::named_numbers(table).iter().map(|(need, seconds)| format!("{need} {seconds}")).collect()
        }
    }
}

pub fn from_words(name: &str, words: &[String]) -> Result<VarDictionary, String> {
    let mut table = VarDictionary::new();
    for word in words {
        let unreadable = |example: &str| format!("{name} has \"{word}\". Write each entry as in {example}");
        if name == "schedule" {
            let (time, tag) = word.split_once(' ').unwrap_or((word, ""));
            table.set(
                f64::from(hour(time).ok_or_else(|| unreadable("8:30 office"))?),
                &StringName::from(tag.trim()),
            );
        } else {
            let entry =
                word.rsplit_once(' ').and_then(|(need, seconds)| Some((need, seconds.parse::<f64>().ok()?)));
            let (need, seconds) = entry.ok_or_else(|| unreadable("hunger 3000"))?;
            table.set(need.trim(), seconds);
        }
    }
    Ok(table)
}
