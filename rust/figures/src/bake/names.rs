//! Finds a model's clips by their names.

use crate::clip::{ATTACK, ClipKind, DIE, GET_UP, HIT, MOST_CLIPS};
use crate::clip::{CLIMB, JUMP};
use crate::words::words;

/// Those that are guessed come on top.
const MOST_ASKED: usize = MOST_CLIPS - ClipKind::ALL.len();

/// By kind, the words that name its animation, the likeliest first.
const WORDS: [&[&str]; ClipKind::ALL.len()] = [
    &["idle", "stand", "standing", "breathing", "survey"],
    &["walk", "walking", "walkcycle", "stroll", "trot", "march", "move"],
    &["run", "running", "runcycle", "jog", "jogging", "sprint", "gallop"],
    &["turn", "turning", "shuffle"],
    &["talk", "talking", "speak", "speaking", "chat"],
    &["sit", "sitting", "seated"],
    &["wave", "waving", "greet", "greeting", "hello"],
    &["cheer", "cheering", "victory", "celebrate", "clap", "clapping", "dance", "dancing"],
];
/// The same for the clips of blows and falls. Their words count where they stand together.
const ACTION_WORDS: [(&str, &[&str]); 6] = [
    (DIE, &["death", "die", "dying"]),
    (GET_UP, &["get up", "getup", "getting up", "lie stand up"]),
    (ATTACK, &["attack", "punch", "slash"]),
    (HIT, &["hit", "hurt"]),
    (CLIMB, &["climb", "climbing", "ladder"]),
    (JUMP, &["jump"]),
];

/// Words that say nothing against a name.
const NEUTRAL: &[&str] =
    &["loop", "cycle", "fwd", "forward", "idle", "a", "chair", "armature", "rig", "anim"];
/// Words of an animation that is no loop, or goes another way.
const UNSUITED: &[&str] = &[
    "back",
    "backward",
    "backwards",
    "left",
    "right",
    "strafe",
    "enter",
    "exit",
    "start",
    "stop",
    "end",
    "up",
    "down",
    "to",
    "pose",
    "jump",
    "death",
    "attack",
];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ClipError {
    #[error("it has no animation. Import it with an AnimationPlayer that has one for walking")]
    NoAnimation,
    #[error("clips names \"{asked}\" for {clip}, and it has no such animation. Use one of these: {known}")]
    Unknown { clip: String, asked: String, known: String },
    #[error(
        "none of its animations is named like a walk. Name one in clips, as in {{walk = \"{first}\"}}. It has: {known}"
    )]
    NoWalk { first: String, known: String },
    #[error("clips names more than {MOST_ASKED} animations. Leave some out")]
    TooMany,
}

/// Pairs the name of each clip with its place in `animations`; those of one name follow one another. `asked` pairs
/// clips with the names of animations, and an empty name leaves a kind to borrow; the kinds that it leaves out are guessed.
pub fn match_clips(
    animations: &[String],
    asked: &[(String, String)],
) -> Result<Vec<(String, usize)>, ClipError> {
    let (first, known) = (animations.first().ok_or(ClipError::NoAnimation)?.clone(), animations.join(", "));
    let asked: Vec<_> = asked.iter().map(|(clip, name)| (clip.trim().to_lowercase(), name)).collect();
    if asked.len() > MOST_ASKED {
        return Err(ClipError::TooMany);
    }
    let mut clips: Vec<(String, usize)> = Vec::new();
    for (clip, name) in asked.iter().filter(|(_, name)| !name.is_empty()) {
        let unknown =
            || ClipError::Unknown { clip: clip.clone(), asked: name.to_string(), known: known.clone() };
        let place = clips.iter().rposition(|it| it.0 == *clip).map_or(clips.len(), |last| last + 1);
        clips.insert(place, (clip.clone(), find(animations, name).ok_or_else(unknown)?));
    }
    for kind in ClipKind::ALL.into_iter().filter(|kind| asked.iter().all(|(clip, _)| clip != kind.name())) {
        clips.extend(guess(animations, kind).map(|found| (kind.name().into(), found)));
    }
    for (clip, keys) in ACTION_WORDS.into_iter().filter(|it| asked.iter().all(|(clip, _)| clip != it.0)) {
        clips.extend(
            guess_action(animations, keys)
                .filter(|_| clips.len() < MOST_CLIPS)
                .map(|found| (clip.into(), found)),
        );
    }
    let moves =
        clips.iter().any(|(clip, _)| matches!(ClipKind::named(clip), Some(ClipKind::Walk | ClipKind::Run)));
    if moves { Ok(clips) } else { Err(ClipError::NoWalk { first, known }) }
}

/// Letter case and the library do not matter, nor the `_Loop` that Godot's importer takes off.
fn find(animations: &[String], name: &str) -> Option<usize> {
    let plain = |name: &str| {
        let name = name.rsplit('/').next().unwrap_or_default().to_lowercase();
        name.strip_suffix("loop").unwrap_or(&name).trim_end_matches(['_', '-']).to_owned()
    };
    let exact = animations.iter().position(|animation| animation == name);
    exact.or_else(|| animations.iter().position(|animation| plain(animation) == plain(name)))
}

/// The one that is named most like `kind`.
pub fn guess(animations: &[String], kind: ClipKind) -> Option<usize> {
    let demerits = |name: &String| {
        let words = words(name);
        let rank = WORDS[kind as usize].iter().position(|key| words.iter().any(|word| word == key))?;
        let others = words
            .iter()
            .filter(|word| !NEUTRAL.contains(&word.as_str()) && *word != WORDS[kind as usize][rank]);
        let is_unsuited = words.iter().any(|word| UNSUITED.contains(&word.as_str()));
        (!is_unsuited).then_some((others.count(), rank))
    };
    let ranked = animations.iter().enumerate().filter_map(|(at, name)| Some((demerits(name)?, at)));
    ranked.min().map(|(_, at)| at)
}

fn guess_action(animations: &[String], keys: &[&str]) -> Option<usize> {
    let demerits = |name: &String| {
        let words = words(name);
        let spaced = format!(" {} ", words.join(" "));
        let rank = keys.iter().position(|key| spaced.contains(&format!(" {key} ")))?;
        let is_part =
            words.iter().any(|it| ["pose", "enter", "exit", "idle", "start", "end"].contains(&it.as_str()));
        (!is_part).then_some((words.len(), rank))
    };
    animations.iter().enumerate().filter_map(|(at, name)| Some((demerits(name)?, at))).min().map(|it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(names: &str, asked: &[(&str, &str)]) -> Result<String, ClipError> {
        let names: Vec<_> = names.split(' ').map(String::from).collect();
        let asked: Vec<_> = asked.iter().map(|&(clip, name)| (clip.into(), name.into())).collect();
        Ok(match_clips(&names, &asked)?.iter().map(|(clip, at)| format!("{clip}={} ", names[*at])).collect())
    }

    #[test]
    fn the_plainest_name_of_each_state_wins() {
        let names = "Crouch_Idle_Loop Idle_Talking_Loop Idle_Loop Jog_Fwd_Loop Sitting_Enter Sitting_Idle_Loop \
                     Walking_Backwards Walk_Formal_Loop Rig|WalkCycle Trunk";
        let wanted = "idle=Idle_Loop walk=Rig|WalkCycle run=Jog_Fwd_Loop talk=Idle_Talking_Loop sit=Sitting_Idle_Loop ";
        assert_eq!(guessed(names, &[]).as_deref(), Ok(wanted));
    }

    #[test]
    fn names_that_are_asked_for_are_found_in_any_case_and_without_their_loop() {
        let found = guessed("Amble Run lib/Spin", &[("Walk", "amble_loop"), ("run", ""), ("dance", "Spin")]);
        assert_eq!(found.as_deref(), Ok("walk=Amble dance=lib/Spin "));
    }

    #[test]
    fn blows_and_falls_are_found_by_their_words() {
        let found = guessed(
            "Walk Death_A_Pose Death_A Sit_Chair_StandUp Lie_StandUp Punch_Enter Punch_Jab Hit_A White",
            &[("hit", "")],
        );
        assert_eq!(found.as_deref(), Ok("walk=Walk die=Death_A get_up=Lie_StandUp attack=Punch_Jab "));
    }

    #[test]
    fn several_animations_of_one_state_follow_one_another() {
        let found = guessed("A B C", &[("walk", "A"), ("idle", "B"), ("Walk", "C")]);
        assert_eq!(found.as_deref(), Ok("walk=A walk=C idle=B "));
    }

    #[test]
    fn a_missing_walk_and_a_wrong_name_list_the_animations() {
        assert!(guessed("Idle Take1", &[]).unwrap_err().to_string().ends_with("It has: Idle, Take1"));
        assert!(matches!(guessed("Walk", &[("idle", "Rest")]), Err(ClipError::Unknown { .. })));
    }
}
