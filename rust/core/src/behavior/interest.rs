//! Which place someone would like to visit.

use rand::RngExt;

use super::company;
use super::{Identity, Mind, Record, Turn};
use crate::base::plan::Rect;
use crate::base::random::{self, Purpose};

/// Seconds for which someone keeps their mind about one place. Asking again at every turn would
/// make any interest a certainty.
const MOOD: f64 = 100.0;
/// A role with more places than this weighs those within the first of these metres that holds one
/// they fancy, and else any one.
const FEW: usize = 16;
const MOST_WEIGHED: usize = 192;
const REACHES: [f32; 3] = [75.0, 150.0, 400.0];
/// Metres beyond which places fade for someone of middling curiosity.
const NEAR: f32 = 60.0;
/// The interest in a place that draws only someone else of the company.
const SLIGHTEST: f32 = 0.01;
/// The factor on someone's interest in a place that their company goes into.
const PERSUASION: f32 = 2.0;

/// Whether `who` may be at `site` at all.
pub(super) fn suits(turn: &Turn, who: &Identity, site: u32) -> bool {
    let site = &turn.perception.sites[site];
    let [youngest, oldest] = site.place.age;
    site.interests[who.role as usize] > 0.0
        && site.is_open
        && (youngest..=oldest).contains(&who.body.age.floor())
        && site.is_usable()
}

/// Whether they would go in with a companion. Company makes that likelier than going alone.
pub(super) fn would_join(turn: &Turn, record: &Record, site: u32) -> bool {
    is_drawn(turn, record, site, PERSUASION)
}

fn is_drawn(turn: &Turn, Record { who, mind }: &Record, index: u32, factor: f32) -> bool {
    let number = |purpose, occasion| {
        random::between(&mut random::keyed(turn.perception.seed, who.number, purpose, occasion), 0.0, 1.0)
    };
    // Moods change at another moment for each person.
    let mood = || (turn.perception.now / MOOD + f64::from(number(Purpose::Habits, 2))) as u64;
    let site = &turn.perception.sites[index];
    let odds = factor * site.interests[who.role as usize] * site.allure;
    suits(turn, who, index)
        && !is_done_with(turn, mind, index)
        && (odds >= 1.0 || number(Purpose::Interest, mood() << 32 | u64::from(index)) < odds)
}

fn is_done_with(turn: &Turn, mind: &Mind, site: u32) -> bool {
    mind.done_with.is_some_and(|(it, until)| {
        turn.perception.now < until && (it == site || it == turn.perception.sites[site].root)
    })
}

/// The owner of the cell that they are in or, if that does not draw them, a place nested in it.
pub(super) fn site_of_this_cell(turn: &Turn) -> Option<u32> {
    let has_any = |who: &Identity| !turn.perception.sites.appeal(who.role).attractive.is_empty();
    if !has_any(turn.who) && !company::followers(turn).any(|it| has_any(&it.record.who)) {
        return None;
    }
    let owners = turn.perception.sites.owners(turn.walker.position);
    in_own_order(turn, owners)
        .find_map(|site| if fancies(turn, site) { Some(site) } else { site_within(turn, site) })
}

/// A place that is nested in `site`, however deep, and draws them.
pub(super) fn site_within(turn: &Turn, site: u32) -> Option<u32> {
    in_own_order(turn, &turn.perception.sites[site].children).find_map(|child| {
        let is_wanted = fancies(turn, child) && turn.perception.attendance[child].has_room_for(turn.who.id);
        if is_wanted { Some(child) } else { site_within(turn, child) }
    })
}

fn in_own_order<'a>(turn: &Turn, sites: &'a [u32]) -> impl Iterator<Item = u32> + use<'a> {
    let first = turn.who.number as usize % sites.len().max(1);
    sites[first..].iter().chain(&sites[..first]).copied()
}

/// A draw among the places that they fancy, by interest and nearness.
pub(super) fn site_further_off(turn: &mut Turn) -> Option<u32> {
    let (sites, mut random) = (turn.perception.sites, turn.random.clone());
    // A company goes where its youngest child, or else its head, would.
    let child = company::followers(turn).map(|it| &it.record.who).filter(|who| who.is_small_child()).last();
    let (role, range) = (child.unwrap_or(turn.who).role, turn.who.personality.range());
    let attractive = &sites.appeal(role).attractive;
    let anywhere: u32 = random.random();
    let (mut total, mut chosen) = (0.0, None);
    let mut weigh = |site: u32| {
        if fancies(turn, site) {
            let distance = sites[site].place.position.distance(turn.walker.position);
            let far = (distance / (NEAR * range)).powi(2);
            let interest = sites[site].interests[role as usize].max(SLIGHTEST) * sites[site].allure;
            let weight = interest / ((distance + 20.0) * (1.0 + far * far));
            total += weight;
            if random.random::<f32>() * total <= weight {
                chosen = Some(site);
            }
        }
        chosen.is_some()
    };
    if attractive.len() <= FEW {
        attractive.iter().for_each(|&site| _ = weigh(site));
    } else {
        let mut has_choice = false;
        for reach in REACHES {
            if !has_choice {
                sites.within(Rect::around([turn.at()]).grown(reach * range.max(1.0)), MOST_WEIGHED, |site| {
                    has_choice = weigh(site)
                });
            }
        }
        if !has_choice {
            weigh(attractive[anywhere as usize % attractive.len()]);
        }
    }
    chosen
}

/// Whether it draws them or one who follows them, and would part no child from them.
fn fancies(turn: &Turn, index: u32) -> bool {
    let site = &turn.perception.sites[index];
    let draws = |record: &Record| {
        is_drawn(turn, record, index, 1.0) && !(record.who.is_pet && record.who.id != turn.who.id)
    };
    let objects = |who: &Identity| {
        site.interests[who.role as usize] < 0.0 || who.is_small_child() && !suits(turn, who, index)
    };
    !is_done_with(turn, &turn.decision.mind, index)
        && (draws(turn.record())
            || site.interests[turn.who.role as usize] >= 0.0
                && company::followers(turn).any(|it| draws(it.record)))
        && !company::followers(turn).any(|it| objects(&it.record.who))
        && site.floors[turn.walker.ground as usize].is_some_and(|floor| turn.can_get_to(floor.anchor))
}
