//! Adding and removing people.

use glam::Vec3;
use rand::RngExt;
use rustc_hash::FxHashSet;

use super::{
    PeopleChange, Reply, adjustments, carriers, clock_jump, companions, doors, open_world, routines,
};
use super::{role_changes, warm_sources, warm_start};
use crate::agents::quota::Resident;
use crate::agents::{Body, Companionship, Identity, Personality, RoleTable, Traits, quota};
use crate::base::random::{self, Purpose, Random};
use crate::base::{Event, Id, Refusal, limits, memory};
use crate::behavior::Rounds;
use crate::behavior::{DECISION_INTERVAL, Mind, Record, Task};
use crate::crowd::{Crowd, placing, presence, tasks};
use crate::groups::Matchmaker;
use crate::lod::Viewpoint;
use crate::nav::Size;
use crate::nav::ground::Spot;
use crate::scenery::Scenery;
use crate::scenery::starts::Starts;
use crate::snapshot::Snapshot;
use crate::stepper::{BYTES_PER_PERSON, Stepper};

/// Routes that are kept ready for so many people, and besides.
const PEOPLE_PER_DETOUR: usize = 8;
const DETOURS: usize = 64;

pub(super) fn apply(
    change: PeopleChange,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) -> Result<Reply, Refusal> {
    match change {
        PeopleChange::Spawn { role, positions, traits } => {
            return spawn(&role, &positions, traits, crowd, scenery, stepper);
        }
        PeopleChange::SetRole(ids, role) => role_changes::set_role(&ids, &role, crowd, scenery)?,
        PeopleChange::SetNeed(ids, need, value) => {
            let word = Snapshot::new(crowd, scenery, stepper).days().word_for(&need)?;
            for id in ids {
                crowd.lives.set_need(id, &word, value, crowd.time.now);
                if crowd.away.get(id).and_then(|it| it.stay).is_some_and(|it| it.hour.is_some())
                    && crowd.lives.need(id, &word).is_some()
                {
                    routines::rouse(id, crowd);
                }
            }
        }
        PeopleChange::Despawn(ids) => presence::despawn(crowd, scenery, &ids),
        PeopleChange::Population { count, spared } => {
            set_population(count, &spared, crowd, scenery, stepper)?
        }
        PeopleChange::Teleport { id, position } => adjustments::teleport(id, position, crowd, scenery),
        PeopleChange::Drive { id, position, heading, seconds } => {
            adjustments::drive(id, position, heading, seconds, crowd, scenery)
        }
    }
    Ok(Reply::new())
}

fn spawn(
    role: &str,
    positions: &[Vec3],
    traits: Traits,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) -> Result<Vec<Id>, Refusal> {
    let roles = scenery.roles().matching(role)?;
    make_room(positions.len(), crowd, scenery, stepper)?;
    let spawn_one = |&position: &Vec3| {
        let role = draw_role_with(&roles, scenery.roles(), &mut look_random(crowd, traits, Purpose::Role));
        let row = add(role, traits, false, crowd, scenery);
        placing::put_down(crowd, scenery, row, position);
        carriers::catch(row, position, crowd, scenery);
        crowd.roster[row].who.id
    };
    Ok(positions.iter().map(spawn_one).collect())
}

fn set_population(
    count: usize,
    spared: &[Id],
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) -> Result<(), Refusal> {
    if !scenery.is_started() {
        return Err(Refusal::NotStarted);
    }
    let roles = scenery.roles();
    let split = roles.split(count).or((count == 0).then(Vec::new)).ok_or(Refusal::NoShares)?;
    let mut wanted = vec![0; roles.rows().len()];
    for (&role, count) in roles.present_rows().iter().zip(split) {
        wanted[role as usize] = count;
    }
    let is_first = crowd.time.now == 0.0 && !crowd.roster.records().iter().any(|it| it.who.is_resident);
    if open_world::is_on(crowd, stepper) {
        make_room(count.saturating_sub(crowd.count()), crowd, scenery, stepper)
            .or_else(|it| if it == Refusal::NoGround { Ok(()) } else { Err(it) })?;
        crowd.population = Some(count);
        crowd.kept.extend(spared);
        open_world::turn_over(is_first, crowd, scenery, stepper);
        doors::let_in(crowd, scenery);
        return Ok(());
    }
    let viewpoints = if is_first { Vec::new() } else { stepper.viewpoints().to_vec() };
    let residents = residents(crowd, spared, &viewpoints);
    let (leaving, lacking) = quota::changes(residents, wanted);
    let coming: usize = lacking.iter().sum();
    if coming > 0 && scenery.has_no_ground() {
        return Err(Refusal::NoGround);
    }
    make_room(coming.saturating_sub(leaving.len()), crowd, scenery, stepper)?;
    crowd.population = Some(count);
    presence::despawn(crowd, scenery, &leaving);
    let is_warm = is_first && std::mem::take(&mut crowd.starts_warm);
    let mut starts = Starts::new(
        scenery.networks().grounds(),
        scenery.sites(),
        if coming > 0 { crowd.roster.walkers() } else { &[] },
    )
    .hidden_from(&viewpoints);
    let draw = |ground, size, random: &mut _| starts.draw(ground, size, random);
    let settle = |id, crowd: &mut Crowd| _ = is_warm && clock_jump::put(id, |_, _| true, crowd, scenery);
    settle_in(lacking, (draw, settle), &viewpoints, is_warm, crowd, scenery, stepper);
    if is_warm {
        warm_sources::fill(crowd, scenery, stepper);
    }
    doors::let_in(crowd, scenery);
    // A game may still set its population before the first tick.
    crowd.starts_warm |= is_warm && crowd.count() == crowd.keepers.0.len();
    Ok(())
}

fn residents(crowd: &Crowd, spared: &[Id], viewpoints: &[Viewpoint]) -> Vec<Resident> {
    let spared: FxHashSet<_> = spared.iter().copied().collect();
    let records = crowd.roster.records().iter().enumerate().filter(|it| it.1.who.is_resident);
    let present = records.map(|(row, Record { who, .. })| {
        let is_seen = viewpoints.iter().any(|it| it.shows(crowd.roster.walker(row).position, 0.0));
        (who.id, who.role, is_directed(row, crowd), is_seen)
    });
    let away =
        crowd.away.people().filter(|it| it.is_resident).map(|it| (it.id, it.role, it.is_directed(), false));
    let resident = |(id, role, is_directed, is_seen)| Resident {
        id,
        role,
        is_spared: is_directed || spared.contains(&id),
        is_seen,
    };
    present.chain(away).filter(|it| !crowd.falls.is_dead(it.0)).map(resident).collect()
}

/// Whether a script has given them anything to do.
pub(super) fn is_directed(row: usize, crowd: &Crowd) -> bool {
    let Record { who, mind } = &crowd.roster[row];
    mind.task.keeps_order() && !mind.task.visit().is_some_and(|it| it.is_led)
        || mind.membership.is_some_and(|it| crowd.groups[it.group].frame.is_some())
        || crowd.orders.pending(who.id).is_some()
        || mind.pace != 1.0
        || mind.looks_at.is_some()
}

/// So many people, drawn by the roles' shares, as a number for each row of the table. None if no role has a share.
pub(super) fn lacking_by_share(count: usize, scenery: &Scenery, random: &mut Random) -> Option<Vec<usize>> {
    let (roles, mut lacking) = (scenery.roles(), vec![0; scenery.roles().rows().len()]);
    roles.split(1)?;
    (0..count).for_each(|_| lacking[draw_role_with(roles.present_rows(), roles, random) as usize] += 1);
    Some(lacking)
}

/// Places `lacking` more of each role, where `draw` says for their ground and size. The roles take turns, so any run of
/// ids is a fair sample. `settle` may move each once they have their company.
pub(super) fn settle_in(
    lacking: Vec<usize>,
    (mut draw, settle): (impl FnMut(u32, Size, &mut Random) -> Spot, impl Fn(Id, &mut Crowd)),
    viewpoints: &[Viewpoint],
    is_warm: bool,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &Stepper,
) {
    let turns =
        |(role, count): (u32, usize)| (0..count).map(move |nth| ((nth as f32 + 0.5) / count as f32, role));
    let mut queue: Vec<_> = (0..).zip(lacking).flat_map(turns).collect();
    if queue.is_empty() {
        return;
    }
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rounds = is_warm.then(|| Rounds::new(scenery.sites()));
    let mut matchmaker = Matchmaker::new(crowd.company_share, next_random(crowd, Purpose::Company));
    for batch in queue.chunks(queue.len().div_ceil(queue.len().div_ceil(companions::ACQUAINTANCES))) {
        let first = crowd.roster.count();
        for &(_, role) in batch {
            let mut random = next_random(crowd, Purpose::Start);
            let (row, ground) =
                (add(role, Traits::default(), true, crowd, scenery), scenery.networks().of_role(role));
            let spot = draw(ground, crowd.roster.walker(row).size, &mut random);
            placing::put_on(crowd, scenery, row, ground, spot);
            crowd.roster.walker_mut(row).until_decision =
                random::between(&mut random, 0.0, DECISION_INTERVAL);
        }
        companions::find_company(first, &mut matchmaker, crowd, scenery);
        companions::find_owners(first, viewpoints, crowd, scenery);
        let ids = crowd.roster.records()[first..]
            .iter()
            .map(|it| it.who.id)
            .filter(|&it| crowd.lives.get(it).is_some());
        ids.collect::<Vec<_>>().into_iter().for_each(|id| settle(id, crowd));
        rounds
            .iter_mut()
            .for_each(|it| warm_start::apply(first..crowd.roster.count(), it, crowd, scenery, stepper));
    }
}

/// Refuses past the limit or the memory, and reserves what ticks will need for `more` people.
pub(crate) fn make_room(
    more: usize,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) -> Result<(), Refusal> {
    let total = crowd.count().saturating_add(more);
    if total > limits::PEOPLE {
        return Err(Refusal::TooManyPeople(total));
    }
    if more > 0 && scenery.has_no_ground() {
        return Err(Refusal::NoGround);
    }
    let (slots, room) = (crowd.roster.walkers().len() + crowd.away.count() + more, stepper.room());
    let detours = DETOURS + scenery.sites().all().len() + total / PEOPLE_PER_DETOUR;
    let for_routes: usize = crowd.routing.all().iter().map(|routes| routes.bytes_to_reserve(detours)).sum();
    memory::check_room(for_routes + slots.saturating_sub(room) * BYTES_PER_PERSON, 1)?;
    crowd.routing.all_mut().iter_mut().for_each(|routes| routes.reserve(detours));
    if slots > room {
        stepper
            .reserve(&mut crowd.roster, slots.max(room + room / 2))
            .or_else(|_| stepper.reserve(&mut crowd.roster, slots))?;
    }
    crowd.events.reserve((2 * total).saturating_sub(crowd.events.len()));
    Ok(())
}

/// The stream of the next person to be added.
fn next_random(crowd: &Crowd, purpose: Purpose) -> Random {
    random::keyed(crowd.seed, crowd.roster.added(), purpose, 0)
}

/// The same, or that of their look's seed, which is the same in every crowd.
fn look_random(crowd: &Crowd, traits: Traits, purpose: Purpose) -> Random {
    traits.look_seed.map_or_else(
        || next_random(crowd, purpose),
        |seed| random::keyed(0, seed.cast_unsigned(), purpose, 1),
    )
}

/// One of these `rows` of the table, by their shares.
pub(super) fn draw_role(rows: &[u32], crowd: &Crowd, roles: &RoleTable) -> u32 {
    draw_role_with(rows, roles, &mut next_random(crowd, Purpose::Role))
}

pub(super) fn draw_role_with(rows: &[u32], roles: &RoleTable, random: &mut impl RngExt) -> u32 {
    let share = |&role: &u32| roles.row(role).share;
    let mut left = random.random::<f32>() * rows.iter().map(share).sum::<f32>();
    let drawn = rows.iter().find(|role| {
        left -= share(role);
        left < 0.0
    });
    *drawn.unwrap_or_else(|| &rows[random.random_range(0..rows.len())])
}

/// Adds someone who is nowhere yet, and returns their row.
pub(super) fn add(
    role: u32,
    traits: Traits,
    is_resident: bool,
    crowd: &mut Crowd,
    scenery: &Scenery,
) -> usize {
    let (kind, heading) =
        (scenery.roles().row(role), random::direction(&mut next_random(crowd, Purpose::Heading)));
    let who = Identity {
        id: crowd.roster.next_id(),
        number: crowd.roster.added(),
        role,
        body: Body::draw(kind, traits, &mut look_random(crowd, traits, Purpose::Body)),
        personality: Personality::draw(
            kind.personality,
            traits.personality,
            &mut next_random(crowd, Purpose::Personality),
        ),
        is_resident,
        is_pet: kind.companionship == Companionship::Pet,
    };
    crowd.events.push(Event::Spawned(who.id));
    if !kind.routine.is_empty() {
        crowd.lives.fit(&who, &kind.routine, (crowd.seed, crowd.time.now), &mut crowd.addresses);
    }
    if traits.look_seed.is_some() {
        crowd.cues.edit(who.id, |cue| cue.look_seed = traits.look_seed);
    }
    let row = crowd.roster.add(
        Record { who, mind: Mind::new(Task::wander(heading, crowd.time.now)) },
        Vec3::ZERO,
        heading,
    );
    placing::give_steering(crowd, scenery.roles(), row);
    crowd.events.extend(tasks::is_scripted(crowd, scenery, row).then_some(Event::Undecided(who.id)));
    row
}
