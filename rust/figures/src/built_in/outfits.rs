//! The outfits of each figure: skin, hair, clothes, and which of the optional parts are worn.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::Figure::{self, *};
use crate::paint::Paint::{self, *};
use crate::paint::{OUTFITS, PAINTS, Palette};

/// 0xRRGGBB, in sRGB. Skins run from light to dark, and hair from dark to light.
const SKINS: &[u32] = &[0xe6bc9e, 0xe0b18e, 0xd7a37c, 0xca946b, 0xbd8459, 0xa06c47, 0x835537, 0x67422d];
const HAIRS: &[u32] = &[0x221c1c, 0x33251f, 0x4a3122, 0x684328, 0x8f4a24, 0xa87b45, 0xd2ad66];
const GREYS: &[u32] = &[0xd8d6d1, 0xc4c2bf, 0xaeacab, 0x8d8b8c, 0xd8d0c0];
const IRISES: &[u32] = &[0x3b2417, 0x573620, 0x3f6040, 0x3f668f];
const BRIGHT: &[u32] = &[
    0xd9483b, 0xee8434, 0xf2c144, 0x6fae4e, 0x2a9d8f, 0x3d8fd1, 0x3557a7, 0x8a5fb8, 0xe77fa0, 0xdedad0,
    0x7cc6d6, 0xc23a64,
];
const MUTED: &[u32] = &[
    0x2f4468, 0x7d2f39, 0x47674f, 0xb98a4e, 0x5d7f9e, 0xa5553a, 0x6c5a80, 0x44474f, 0xcdbb9a, 0x2f6f73,
    0x8f9a6b, 0xb9787a, 0x8c9199,
];
const TROUSERS: &[u32] = &[0x2b3852, 0x3f5a80, 0x6484a8, 0x2b2c31, 0x55575e, 0xb3a07c, 0x5f4a3a, 0x56604a];
const PALE: &[u32] = &[0xdedcd6, 0xdedcd6, 0xb9cddf, 0xdbceae, 0xdbbfc0];
const LEATHER: &[u32] = &[0x26221f, 0x4a3021, 0x7a4d2b, 0x33343c, 0x66282a];
/// A dog's coat, its ears and tail, and its chest and paws.
const COATS: &[[u32; 3]] = &[
    [0xd9a65c, 0xb9833f, 0xefd7a8],
    [0x2c2a2b, 0x201e1f, 0xefece6],
    [0x6b4328, 0x4a2c1a, 0x8a5d3a],
    [0xefe9dc, 0x8a5630, 0xf6f3ec],
    [0x30292a, 0x242021, 0xb97a3e],
    [0x8d9096, 0x55585e, 0xe9e8e6],
    [0xb5672f, 0x6a3a1c, 0xf3eee4],
];

struct Outfit {
    paints: [[u8; 4]; PAINTS],
    random: SplitMix64,
}

pub fn palette(figure: Figure) -> Palette {
    Palette {
        paints: PAINTS,
        colors: (0..OUTFITS).flat_map(|row| outfit(figure, row)).chain([[0; 4]; PAINTS]).collect(),
    }
}

/// The main colours of one outfit, by name, in sRGB. A dog's coat is its `top`.
pub fn main_colors(figure: Figure, row: usize) -> [(&'static str, [u8; 4]); 5] {
    let paints = outfit(figure, row);
    [("skin", Skin), ("hair", Hair), ("top", Top), ("bottom", Bottom), ("shoes", Shoe)]
        .map(|(name, paint)| (name, paints[paint as usize]))
}

fn outfit(figure: Figure, row: usize) -> [[u8; 4]; PAINTS] {
    let random = SplitMix64::seed_from_u64((row * Figure::ALL.len() + figure as usize) as u64);
    let mut outfit = Outfit { paints: [[0; 4]; PAINTS], random };
    if figure == Dog {
        outfit.coat();
    } else {
        outfit.complexion(figure);
        outfit.clothes(figure);
    }
    outfit.paints
}

fn color(hex: u32) -> [u8; 4] {
    (hex << 8 | 0xff).to_be_bytes()
}

fn mix(a: [u8; 4], b: [u8; 4], part: f32) -> [u8; 4] {
    std::array::from_fn(|n| (f32::from(a[n]) * (1.0 - part) + f32::from(b[n]) * part).round() as u8)
}

impl Outfit {
    fn chance(&mut self, odds: f64) -> bool {
        self.random.random_bool(odds)
    }

    /// One of `colors`, a little off.
    fn pick(&mut self, colors: &[u32]) -> [u8; 4] {
        let [main, other] = [(); 2].map(|()| color(colors[self.random.random_range(0..colors.len())]));
        mix(main, other, self.random.random_range(0.0..0.16))
    }

    fn get(&self, paint: Paint) -> [u8; 4] {
        self.paints[paint as usize]
    }

    fn set(&mut self, paints: &[Paint], color: [u8; 4]) {
        paints.iter().for_each(|&paint| self.paints[paint as usize] = color);
    }

    /// With these odds, gives `paints` one of `colors`.
    fn maybe(&mut self, odds: f64, paints: &[Paint], colors: &[u32]) -> bool {
        let (is_worn, color) = (self.chance(odds), self.pick(colors));
        if is_worn {
            self.set(paints, color);
        }
        is_worn
    }

    /// With these odds, gives `paint` the colour of `model`.
    fn copy(&mut self, odds: f64, paint: Paint, model: Paint) -> bool {
        let is_worn = self.chance(odds);
        if is_worn {
            self.set(&[paint], self.get(model));
        }
        is_worn
    }

    fn coat(&mut self) {
        let [coat, points, blaze] = COATS[self.random.random_range(0..COATS.len())].map(color);
        self.set(&[Skin], coat);
        self.set(&[Hair], points);
        self.set(&[Sock], blaze);
        self.set(&[Iris], color(0x1a1514));
        self.set(&[Lips], color(0xdd7480));
        self.maybe(1.0, &[Top], BRIGHT);
    }

    fn complexion(&mut self, figure: Figure) {
        let tone = self.random.random::<f32>().powf(1.3) * (SKINS.len() - 1) as f32;
        let skin = mix(color(SKINS[tone as usize]), color(SKINS[tone.ceil() as usize]), tone.fract());
        self.set(&[Face, Skin, Forearm, Shin, Sock], skin);
        let is_dark = tone > 3.5;
        let is_grey = matches!(figure, OldMan | OldWoman) || (figure == Man && self.chance(0.12));
        self.maybe(
            1.0,
            &[Hair],
            if is_grey { GREYS } else { &HAIRS[..if is_dark { 3 } else { HAIRS.len() }] },
        );
        self.maybe(1.0, &[Iris], &IRISES[..if is_dark { 2 } else { IRISES.len() }]);
        let is_woman = matches!(figure, YoungWoman | Woman | OldWoman);
        self.set(
            &[Lips],
            if is_woman { mix(skin, color(0xb02a3c), 0.62) } else { mix(skin, color(0x5c2420), 0.6) },
        );
        let [glasses, beard] = match figure {
            Boy | Girl => [0.08, 0.0],
            YoungMan => [0.12, 0.2],
            Man => [0.25, 0.4],
            OldMan => [0.6, 0.5],
            OldWoman => [0.7, 0.0],
            _ => [0.16, 0.0],
        };
        self.maybe(glasses, &[Glasses], LEATHER);
        self.copy(beard, Beard, Hair);
    }

    fn clothes(&mut self, figure: Figure) {
        let is_child = matches!(figure, Boy | Girl);
        let is_young = is_child || matches!(figure, YoungMan | YoungWoman);
        let is_bright = is_child
            || self.chance(if is_young {
                0.6
            } else if matches!(figure, Man | OldMan) {
                0.1
            } else {
                0.45
            });
        let cloth = if is_bright { BRIGHT } else { MUTED };
        self.maybe(1.0, &[Top, Stripe, Sleeve, Skirt], cloth);
        self.maybe(1.0, &[Bottom], TROUSERS);
        self.maybe(1.0, &[Shoe, Sole], LEATHER);
        if is_young {
            self.maybe(0.75, &[Shoe], BRIGHT);
            self.maybe(1.0, &[Sole], &PALE[..1]);
        }
        self.maybe(if is_child { 1.0 } else { 0.0 }, &[Sock], PALE);
        let has_sleeves = self.copy(if is_young { 0.45 } else { 0.85 }, Forearm, Top);
        let has_shirt = !is_child
            && self.maybe(
                if is_young {
                    0.35
                } else if has_sleeves {
                    0.8
                } else {
                    0.2
                },
                &[Shirt],
                PALE,
            );
        self.maybe(if is_young && !has_shirt { 0.3 } else { 0.0 }, &[Stripe], PALE);
        let hat_odds = match figure {
            OldMan => 0.45,
            Boy | YoungMan => 0.25,
            Girl | YoungWoman => 0.0,
            _ => 0.1,
        };
        let has_hat = self.maybe(hat_odds, &[Hat], cloth);
        let hair_odds = |odds: f64| if has_hat { 0.0 } else { odds };
        self.maybe(0.4, &[Bag], if is_young { BRIGHT } else { LEATHER });
        match figure {
            Boy => _ = self.copy(hair_odds(0.6), Locks, Hair),
            Girl | YoungWoman => _ = self.copy(0.5, Tail, Hair) || self.copy(1.0, Locks, Hair),
            YoungMan => {
                _ = (self.copy(hair_odds(0.7), Locks, Hair), has_sleeves && self.copy(0.8, Hood, Top))
            }
            Man => _ = has_shirt && self.maybe(0.55, &[Trim], BRIGHT),
            Woman => _ = self.copy(hair_odds(0.35), Tail, Hair),
            OldMan => {
                _ = (self.copy(hair_odds(0.4), Locks, Hair), has_shirt && self.maybe(0.25, &[Trim], MUTED))
            }
            OldWoman => _ = (self.copy(hair_odds(0.8), Tail, Hair), self.maybe(0.55, &[Trim], BRIGHT)),
            Dog => {}
        }
        match figure {
            Girl | Woman | OldWoman => {
                self.maybe(if is_child { 0.4 } else { 0.7 }, &[Skirt], MUTED);
                self.maybe(0.3, &[Shin, Sock], if is_child { PALE } else { LEATHER });
            }
            Boy => {}
            _ => _ = self.copy(if is_young { 0.8 } else { 1.0 }, Shin, Bottom),
        }
    }
}
