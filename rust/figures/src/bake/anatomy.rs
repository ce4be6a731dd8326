//! Finds a model's legs, hips and head, by its shape and by the names of its joints.

use glam::{Affine3A, Vec3};

use super::ModelJoint;
use super::footing::centre;
use crate::mesh::Vertex;
use crate::skeleton::{Joint, Limb, Mark, Skeleton};
use crate::words::{has_word, is_of_leg, plain_bone_name, side_of};

/// Heights: the most that a leg reaches up to, and the thickness of a sole or of the top of a leg.
const TALLEST_LEG: f32 = 0.72;
const SLICE: f32 = 0.03;

/// A model that stands, in the space of a look.
pub struct Standing<'a> {
    pub joints: &'a [ModelJoint],
    /// By bone.
    pub joint_of: &'a [usize],
    pub pose: &'a [Affine3A],
    /// Those of its body.
    pub vertices: &'a [Vertex],
}

impl Standing<'_> {
    pub fn skeleton(&self) -> Skeleton {
        let named = self.joints.iter().filter(|it| !it.name.is_empty()).filter_map(|it| {
            let (bone, rest) = it.bone?;
            let turn = rest.to_scale_rotation_translation().1.normalize();
            let mark = Mark { bone, point: rest.translation.into() };
            (turn.is_finite() && mark.point.is_finite()).then(|| Joint { name: it.name.clone(), mark, turn })
        });
        let mut skeleton = Skeleton { joints: named.collect(), ..Skeleton::default() };
        let mut limbs = vec![Limb::Upper; self.joints.len()];
        self.find_legs(&mut limbs, &mut skeleton);
        self.find_head(&mut limbs, &mut skeleton);
        self.add_hands(&mut skeleton);
        Skeleton { limbs: self.joint_of.iter().map(|&joint| limbs[joint]).collect(), ..skeleton }
    }

    /// Each vertex as it stands, with its heaviest bone and that one's joint.
    fn points(&self) -> impl Iterator<Item = (Vec3, u16, usize)> + Clone {
        self.vertices
            .iter()
            .map(|it| (it.posed(self.pose), it.bones[0], self.joint_of[usize::from(it.bones[0])]))
    }

    fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(joint), |&it| self.joints[it].parent)
    }

    fn under(&self, root: usize) -> impl Iterator<Item = (Vec3, u16, usize)> + Clone {
        self.points().filter(move |it| self.lineage(it.2).any(|joint| joint == root))
    }

    fn position(&self, joint: usize) -> Option<Vec3> {
        let (bone, rest) = self.joints[joint].bone?;
        Some((self.pose[usize::from(bone)] * rest).translation.into())
    }

    /// On `bone`, where it is at `point` as the model stands.
    fn mark(&self, bone: u16, point: Vec3) -> Option<Mark> {
        let point = self.pose[usize::from(bone)].inverse().transform_point3(point);
        point.is_finite().then_some(Mark { bone, point })
    }

    /// The first joint of each: one that is named so, or that parts the lowest point of one side from the other's.
    fn leg_roots(&self) -> Vec<usize> {
        let lowest = |side: f32| {
            self.points()
                .filter(|it| it.0.x * side > 0.0)
                .min_by(|a, b| a.0.y.total_cmp(&b.0.y))
                .map(|it| it.2)
        };
        let by_shape = lowest(1.0)
            .zip(lowest(-1.0))
            .into_iter()
            .flat_map(|(left, right)| [(left, right), (right, left)]);
        let by_shape = by_shape.filter_map(|(own, other)| {
            self.lineage(own).take_while(|&it| self.lineage(other).all(|j| j != it)).last()
        });
        let is_named = |joint: &usize| is_of_leg(&self.joints[*joint].name);
        let by_name = (0..self.joints.len())
            .filter(|it| is_named(it) && !self.lineage(*it).skip(1).any(|j| is_named(&j)));
        let top = |root: usize| self.under(root).map(|it| it.0.y).reduce(f32::max);
        let mut roots: Vec<_> =
            by_shape.chain(by_name).filter(|&it| top(it).is_some_and(|y| y < TALLEST_LEG)).collect();
        let all = roots.clone();
        roots.retain(|&root| !self.lineage(root).skip(1).any(|it| all.contains(&it)));
        roots
    }

    fn find_legs(&self, limbs: &mut [Limb], skeleton: &mut Skeleton) -> Option<()> {
        let roots = self.leg_roots();
        let middles: Vec<_> = roots.iter().map(|&root| centre(self.under(root).map(|it| it.0))).collect();
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| middles.iter().copied().reduce(pick));
        let (size, middle) = (high? - low?, low?.midpoint(high?));
        let is_on_all_fours =
            size.z > 1.5 * size.x && middles.iter().any(|it| (it.x - middles[0].x).abs() > SLICE);
        let axis = if is_on_all_fours && size.z > 0.3 { Vec3::Z } else { Vec3::X };
        let mut found = limbs.to_vec();
        for (&root, own) in roots.iter().zip(&middles) {
            self.lineage(root).skip(1).for_each(|it| found[it] = Limb::Hips);
            let within = (root..self.joints.len()).filter(|&it| self.lineage(it).any(|joint| joint == root));
            within.for_each(|it| found[it] = Limb::Leg(u8::from((own - middle).dot(axis) < 0.0)));
        }
        let of = |side: u8| self.points().filter(|it| found[it.2] == Limb::Leg(side)).collect::<Vec<_>>();
        let sole = |side: u8| {
            let points = of(side);
            let floor = points.iter().map(|it| it.0.y).reduce(f32::min)?;
            let middle = centre(points.iter().map(|it| it.0).filter(|it| it.y < floor + SLICE)).with_y(floor);
            let nearest =
                points.iter().min_by(|a, b| a.0.distance(middle).total_cmp(&b.0.distance(middle)))?;
            self.mark(nearest.1, middle)
        };
        let feet = [sole(0)?, sole(1)?];
        let points = [of(0), of(1)].concat();
        let &(top, _, highest) = points.iter().max_by(|a, b| a.0.y.total_cmp(&b.0.y))?;
        let root = self.lineage(highest).find(|it| roots.contains(it))?;
        let joint = self.position(root).filter(|it| (0.6..1.2).contains(&(it.y / top.y)));
        let tops = centre(points.iter().map(|it| it.0).filter(|it| it.y > top.y - SLICE));
        let carrier = self.lineage(root).skip(1).find_map(|it| self.joints[it].bone)?.0;
        skeleton.hips = Some(self.mark(carrier, joint.unwrap_or(tops - Vec3::Y * SLICE).with_x(0.0))?);
        skeleton.feet = Some(feet);
        limbs.copy_from_slice(&found);
        Some(())
    }

    /// A model with no joint for it turns all that is above its hips.
    fn find_head(&self, limbs: &mut [Limb], skeleton: &mut Skeleton) -> Option<()> {
        let is_named = |joint: usize, word| has_word(&self.joints[joint].name, &[word]);
        let head = (0..self.joints.len())
            .find(|&it| limbs[it] == Limb::Upper && is_named(it, "head") && self.under(it).next().is_some());
        let upper = || self.points().filter(|it| limbs[it.2] == Limb::Upper);
        let mark = match head {
            Some(head) => {
                let (middle, low) =
                    (centre(self.under(head).map(|it| it.0)), self.under(head).map(|it| it.0.y));
                let chin = middle.with_y(low.fold(middle.y, f32::min));
                let joint = self.position(head).filter(|it| it.distance(chin) < 0.15);
                self.mark(self.joints[head].bone?.0, joint.unwrap_or(chin))?
            }
            None => self.mark(upper().nth(upper().count() / 2)?.1, skeleton.hips?.posed(self.pose))?,
        };
        for (joint, limb) in limbs.iter_mut().enumerate().filter(|it| *it.1 == Limb::Upper) {
            if self.lineage(joint).any(|it| Some(it) == head) {
                *limb = Limb::Head;
            } else if head.is_none() || is_named(joint, "neck") {
                *limb = Limb::Neck;
            }
        }
        let ahead = self.pose[usize::from(mark.bone)].inverse().transform_vector3(Vec3::Z);
        skeleton.neck = Some((mark, ahead.normalize_or(Vec3::Z)));
        self.add_joint(skeleton, "Head", self.mark(mark.bone, Vec3::Y * 0.85)?);
        Some(())
    }

    /// A model with arms and no hands holds things at the ends of those.
    fn add_hands(&self, skeleton: &mut Skeleton) {
        for (name, side) in [("LeftHand", 1.0), ("RightHand", -1.0)] {
            let is_arm =
                |it: &ModelJoint| side_of(&it.name) == side && plain_bone_name(&it.name).contains("arm");
            let arms = (0..self.joints.len()).filter(|&it| is_arm(&self.joints[it]));
            let shoulder = arms.clone().find(|&it| self.under(it).next().is_some());
            let end = shoulder.and_then(|arm| {
                let from = self.position(arm)?;
                let &(tip, bone, _) =
                    &self.under(arm).max_by(|a, b| a.0.distance(from).total_cmp(&b.0.distance(from)))?;
                let near =
                    self.under(arm).map(|it| it.0).filter(|it| it.distance(from) > 0.7 * tip.distance(from));
                self.mark(bone, centre(near))
            });
            end.into_iter().for_each(|mark| self.add_joint(skeleton, name, mark));
        }
    }

    /// Unless it has one of that name. It is upright as the model stands.
    fn add_joint(&self, skeleton: &mut Skeleton, name: &str, mark: Mark) {
        let turn = self.pose[usize::from(mark.bone)].to_scale_rotation_translation().1.inverse().normalize();
        if skeleton.find(name).is_none() && turn.is_finite() {
            skeleton.joints.push(Joint { name: name.into(), mark, turn });
        }
    }
}
