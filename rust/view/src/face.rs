//! What a face shows: a mood, its blinks and its speech.

use gentio_core::Mood;
use gentio_figures::ClipKind;

use crate::person::VisiblePerson;
use crate::variation::{Purpose, random_bits};

/// Pixels of height under which no face can be made out.
const SMALLEST: f32 = 40.0;
/// Seconds between blinks at least and at most, and that a blink takes.
const BLINK_EVERY: [f64; 2] = [2.5, 5.5];
const BLINK: f64 = 0.2;
/// The code of a calm face with its eyes shut.
const SHUT: u32 = 12;
/// Syllables a second.
const SPEECH: f64 = 3.5;

/// Two bits each for the mood, for how far the lids are shut and for how far the mouth is open.
pub fn code(person: &VisiblePerson, kind: ClipKind, time: f64) -> u32 {
    if person.size() < SMALLEST {
        return 0;
    }
    if person.is_dead {
        return SHUT;
    }
    let is_glad = matches!(kind, ClipKind::Wave | ClipKind::Cheer) && person.mood != Mood::Afraid;
    let mood = person.cued_mood.unwrap_or(if is_glad { Mood::Happy } else { person.mood });
    let own = f64::from(random_bits(person.id, Purpose::Blinks) as u16) / 65536.0;
    let time = time + 100.0 * own;
    let blink = time % (BLINK_EVERY[0] + (BLINK_EVERY[1] - BLINK_EVERY[0]) * own) / BLINK;
    let lids = (5.0 * (1.0 - (2.0 * blink - 1.0).abs())).clamp(0.0, 3.0);
    let mouth = match kind {
        ClipKind::Cheer => 3.0,
        ClipKind::Talk => {
            3.5 * (std::f64::consts::PI * SPEECH * time).sin().abs() * (0.6 + 0.5 * (1.7 * time).sin())
        }
        _ => 0.0,
    };
    mood as u32 + 4 * lids as u32 + 16 * (mouth as u32).min(3)
}
