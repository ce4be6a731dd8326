//! Which of a place's posts are free. They are kept in blocks by where they are, so that the best is found without a
//! look at all of them.

use glam::{Vec2, Vec3Swizzles};

use super::Post;
use crate::base::plan::Rect;

const BLOCK: usize = 64;

struct Block {
    /// Round its spots and its seats.
    bounds: Rect,
    free: usize,
}

/// Who holds a post: their own crowd, or another, which may be one that goes first.
#[derive(Clone, Copy, Default)]
pub(super) struct Holders {
    pub own: bool,
    pub other: bool,
    pub senior: bool,
}

impl Holders {
    pub fn any(self) -> bool {
        self.own || self.other
    }
}

#[derive(Default)]
pub(super) struct Vacancies {
    /// For each post, who holds it, and its block.
    holders: Vec<Holders>,
    block_of: Vec<u16>,
    /// Block by block.
    posts: Vec<u16>,
    blocks: Vec<Block>,
}

impl Vacancies {
    pub fn new(all: &[Post]) -> Self {
        let mut posts: Vec<_> = (0..=u16::MAX).take(all.len()).collect();
        let at = |post: &u16| all[usize::from(*post)].spot.at;
        posts.sort_by(|a, b| at(a).y.total_cmp(&at(b).y));
        for strip in posts.chunks_mut(BLOCK * (all.len() / BLOCK).isqrt().max(1)) {
            strip.sort_by(|a, b| at(a).x.total_cmp(&at(b).x));
        }
        let (mut block_of, mut blocks) = (vec![0; all.len()], Vec::new());
        for (number, members) in (0..).zip(posts.chunks(BLOCK)) {
            members.iter().for_each(|&post| block_of[usize::from(post)] = number);
            let seats = members.iter().filter_map(|&post| all[usize::from(post)].seat).map(|seat| seat.xz());
            blocks.push(Block {
                bounds: Rect::around(members.iter().map(at).chain(seats)),
                free: members.len(),
            });
        }
        Self { holders: vec![Holders::default(); all.len()], block_of, posts, blocks }
    }

    /// For each post.
    pub fn holders(&self) -> &[Holders] {
        &self.holders
    }

    /// Whether their own crowd holds it.
    pub fn set(&mut self, post: u16, own: bool) {
        self.set_holders(post, Holders { own, ..self.holders[usize::from(post)] });
    }

    pub fn set_holders(&mut self, post: u16, holders: Holders) {
        let former = std::mem::replace(&mut self.holders[usize::from(post)], holders);
        let block = &mut self.blocks[usize::from(self.block_of[usize::from(post)])];
        block.free = block.free + usize::from(former.any()) - usize::from(holders.any());
    }

    /// The free post with the least `cost`, which is at most `bonus` under the metres from `at` to its spot or seat.
    pub fn cheapest(&self, at: Vec2, bonus: f32, cost: impl Fn(u16) -> f32) -> Option<u16> {
        let least = |block: &Block| at.distance(at.clamp(block.bounds.min, block.bounds.max)) - bonus;
        let open = || self.blocks.iter().zip(self.posts.chunks(BLOCK)).filter(|it| it.0.free > 0);
        let search = |best: (f32, u16), posts: &[u16]| {
            let free = posts.iter().filter(|&&post| !self.holders[usize::from(post)].any());
            free.map(|&post| (cost(post), post)).fold(best, |best, it| if it < best { it } else { best })
        };
        let nearest =
            open().map(|(block, posts)| (least(block), posts)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let first = search((f32::INFINITY, u16::MAX), nearest.1);
        let best = open().fold(
            first,
            |best, (block, posts)| if least(block) <= best.0 { search(best, posts) } else { best },
        );
        Some(best.1).filter(|&post| usize::from(post) < self.holders.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{Purpose, between, keyed};
    use crate::nav::ground::Spot;

    #[test]
    fn it_gives_the_post_that_a_look_at_all_would() {
        let mut random = keyed(1, 0, Purpose::Start, 0);
        let mut point = || Vec2::new(between(&mut random, 0.0, 60.0), between(&mut random, 0.0, 40.0));
        let post = |at| Post {
            ground: 0,
            spot: Spot { at, triangle: 0 },
            seat: None,
            facing: Vec2::X,
            circle: [0; 2],
            row: None,
            drawback: 0.0,
        };
        let posts: Vec<_> = (0..1000).map(|_| post(point())).collect();
        let mut vacancies = Vacancies::new(&posts);
        for turn in 0..1300 {
            let at = point();
            let cost = |post: u16| posts[usize::from(post)].spot.at.distance(at) + f32::from(post % 3);
            let free = (0..1000).filter(|&post| !vacancies.holders()[usize::from(post)].any());
            let best = free.min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
            assert_eq!(vacancies.cheapest(at, 0.0, cost), best);
            best.into_iter().for_each(|post| vacancies.set(post, true));
            if turn % 5 == 0 {
                vacancies.set(turn / 2, false);
            }
        }
    }
}
