//! What the name of a bone or an animation tells.

/// `Rig|WalkCycle_02` is `rig`, `walk`, `cycle`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(String::from).collect()
}

pub(crate) fn has_word(name: &str, any_of: &[&str]) -> bool {
    words(name).iter().any(|word| any_of.contains(&word.as_str()))
}

/// 1 for the name of something on the left, such as `foot.L`; -1 on the right; else 0.
pub fn side_of(name: &str) -> f32 {
    f32::from(has_word(name, &["l", "left"])) - f32::from(has_word(name, &["r", "right"]))
}

pub(crate) fn is_of_leg(name: &str) -> bool {
    has_word(name, &["foot", "toe", "toes", "leg", "upperleg", "lowerleg", "shin", "calf", "thigh", "paw"])
}

/// Whether what hangs on a joint is held or trails, by the joint's name. None if the name does not tell.
pub fn is_held(name: &str) -> Option<bool> {
    let is_held = has_word(name, &["hand", "handslot", "weapon", "prop", "tail", "cape"]);
    (is_held || is_of_leg(name) || has_word(name, &["head", "neck"])).then_some(is_held)
}

/// The same for `RightHand`, `hand_r`, `DEF-hand.R` and `mixamorig:RightHand`.
pub fn plain_bone_name(name: &str) -> String {
    const UNTELLING: [&str; 8] = ["l", "left", "r", "right", "def", "mixamorig", "bip", "b"];
    let side = ["right", "", "left"][(side_of(name) + 1.0) as usize];
    let telling = words(name).into_iter().filter(|word| !UNTELLING.contains(&word.as_str()));
    let digits = name.rsplit([':', ' ']).next().unwrap_or_default().matches(char::is_numeric);
    std::iter::once(side.to_owned()).chain(telling).chain(digits.map(String::from)).collect()
}
