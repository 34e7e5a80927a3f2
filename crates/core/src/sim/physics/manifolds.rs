//! Finds where a chunk's hull touches another hull, a ball or the ground.
//!
//! Parry's own routines fall short in two ways. They take only the first four corners of a face, so
//! a flat chunk with more is held up on one side and rocks. And their tolerances are absolute, so
//! they miss contacts with hulls under about 3 cm.

use glam::Vec3;
use rapier3d::{
    geometry::{ContactData, ContactManifold, ContactManifoldData},
    math::Pose,
    parry::{
        query::{
            ClosestPoints, Contact, ContactManifoldsWorkspace, NonlinearRigidMotion,
            PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions,
            ShapeDistance, ShapeIntersection, TrackedContact, Unsupported,
            details::{NormalConstraints, contact_support_map_support_map_with_params},
            gjk::{GJKResult, VoronoiSimplex},
        },
        shape::{ConvexPolyhedron, PackedFeatureId, Shape, SupportMap},
    },
};

/// Contacts are kept as they are until the hulls have turned by 1°, or slid by this share of the
/// smaller one's radius.
const KEPT_SLIDE: f32 = 0.002;
const KEPT_TURN: f32 = 0.999_85;
/// Points that are closer than this share of the smaller hull's radius are the same point.
const SAME_POINT: f32 = 0.02;
/// A face that is turned further from a contact's normal than this cosine allows is seen edge-on.
const EDGE_ON: f32 = 0.2;

/// Finds the contacts of pairs with a hull in them. Other pairs go to the dispatcher that this is chained to.
pub(super) struct HullContacts;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for HullContacts {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        margin: f32,
        manifolds: &mut Vec<ContactManifold>,
        _: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        if manifolds.is_empty() {
            manifolds.push(ContactManifold::new());
        }
        let manifold = &mut manifolds[0];
        self.contact_manifold_convex_convex(pose, first, second, None, None, margin, manifold)
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        _: Option<&dyn NormalConstraints>,
        _: Option<&dyn NormalConstraints>,
        margin: f32,
        manifold: &mut ContactManifold,
    ) -> Result<(), Unsupported> {
        let (hull, other, pose, is_flipped) = match first.as_convex_polyhedron() {
            Some(hull) => (hull, second, *pose, false),
            None => {
                (second.as_convex_polyhedron().ok_or(Unsupported)?, first, pose.inverse(), true)
            }
        };
        let mut radius = radius_of(hull);
        let touch = if let Some(other) = other.as_convex_polyhedron() {
            radius = radius.min(radius_of(other));
            if manifold.try_update_contacts_eps(&pose, KEPT_TURN, (KEPT_SLIDE * radius).powi(2)) {
                return Ok(());
            }
            with_hull(hull, other, &pose, margin, radius, manifold.local_n1)
        } else if let Some(ball) = other.as_ball() {
            with_ball(hull, pose.translation, ball.radius)
        } else {
            with_ground(
                hull,
                pose.translation,
                pose.rotation * other.as_halfspace().ok_or(Unsupported)?.normal,
            )
        };

        let former = std::mem::take(&mut manifold.points);
        for (on_hull, gap) in touch.points.into_iter().filter(|&(_, gap)| gap <= margin) {
            let on_other = pose.inverse_transform_point(on_hull + touch.normal * gap);
            let id = PackedFeatureId::UNKNOWN;
            let mut point = TrackedContact::flipped(on_hull, on_other, id, id, gap, is_flipped);
            // The solver starts from the impulse that the same point had in the last step.
            let slide = |old: &&TrackedContact<ContactData>| {
                old.local_p1.distance(point.local_p1).min(old.local_p2.distance(point.local_p2))
            };
            let nearest = former.iter().min_by(|a, b| slide(a).total_cmp(&slide(b)));
            if let Some(same) = nearest.filter(|old| slide(old) < SAME_POINT * radius) {
                point.data = same.data;
            }
            manifold.points.push(point);
        }

        manifold.local_n1 = touch.normal;
        manifold.local_n2 = pose.rotation.inverse() * -touch.normal;
        if is_flipped {
            std::mem::swap(&mut manifold.local_n1, &mut manifold.local_n2);
        }
        Ok(())
    }
}

/// How a hull meets something else, in the hull's frame.
#[derive(Default)]
struct HullTouch {
    /// The contact normal, pointing out of the hull.
    normal: Vec3,
    /// Points of the hull, each with the gap from there along the normal; negative for an overlap.
    points: Vec<(Vec3, f32)>,
}

fn with_ground(hull: &ConvexPolyhedron, origin: Vec3, up: Vec3) -> HullTouch {
    // Of a thin hull the upper corners are within reach too, but would crowd out the lower ones.
    let mut corners: Vec<Vec3> =
        facing(hull, -up).iter().flat_map(HullFace::edges).map(|[corner, _]| corner).collect();
    let lowest = hull.local_support_point(-up);
    if !corners.contains(&lowest) {
        corners.push(lowest);
    }
    let points = corners.into_iter().map(|corner| (corner, (corner - origin).dot(up)));
    HullTouch { normal: -up, points: points.collect() }
}

fn with_ball(hull: &ConvexPolyhedron, center: Vec3, radius: f32) -> HullTouch {
    let height = |face: &HullFace<'_>| (center - face.corner(0)).dot(face.normal);
    let Some(highest) = faces_of(hull).max_by(|a, b| height(a).total_cmp(&height(b))) else {
        return HullTouch::default();
    };
    let in_sight = faces_of(hull).filter(|face| height(face) > 0.0);
    let nearest = in_sight
        .map(|face| face.nearest_to(center))
        .min_by(|a, b| a.distance_squared(center).total_cmp(&b.distance_squared(center)));
    let outside = nearest.and_then(|point| Some((point, (center - point).try_normalize()?)));
    let (point, normal) =
        outside.unwrap_or((center - highest.normal * height(&highest), highest.normal));
    HullTouch { normal, points: vec![(point, (center - point).dot(normal) - radius)] }
}

/// The nearest points give the normal. The two faces that are turned to each other give the rest.
fn with_hull(
    hull: &ConvexPolyhedron,
    other: &ConvexPolyhedron,
    pose: &Pose,
    margin: f32,
    radius: f32,
    former_normal: Vec3,
) -> HullTouch {
    // Parry's tolerances are absolute, so small hulls are magnified to a radius of 1.
    let zoom = radius.recip().max(1.0);
    let found = contact_support_map_support_map_with_params(
        &Pose::from_parts(pose.translation * zoom, pose.rotation),
        &Magnified { hull, zoom },
        &Magnified { hull: other, zoom },
        margin * zoom,
        &mut VoronoiSimplex::new(),
        former_normal.try_normalize(),
    );
    let (nearest, least_gap, normal) = match found {
        GJKResult::ClosestPoints(near, far, normal) => {
            (near / zoom, (far - near).dot(normal) / zoom, normal)
        }
        GJKResult::NoIntersection(normal) => return HullTouch { normal, points: Vec::new() },
        GJKResult::Intersection | GJKResult::Proximity(_) => return HullTouch::default(),
    };

    let mut points: Vec<(Vec3, f32)> = Vec::new();
    let faces = facing(hull, normal).zip(facing(other, pose.rotation.inverse() * -normal));
    if let Some((own, opposite)) = faces {
        let outline = opposite.edges().map(|[corner, _]| pose * corner).collect();
        for point in own.clip(outline, normal) {
            let gap = (point - own.corner(0)).dot(own.normal) / normal.dot(own.normal);
            let point = point - normal * gap;
            if points.iter().all(|(known, _)| known.distance(point) > SAME_POINT * radius) {
                points.push((point, gap.max(least_gap)));
            }
        }
    }
    // Where an edge or a corner touches, no point of the two faces is as near as the nearest points.
    if points.iter().all(|&(_, gap)| gap > least_gap + 1e-4 * radius) {
        points.retain(|(known, _)| known.distance(nearest) > SAME_POINT * radius);
        points.push((nearest, least_gap));
    }
    HullTouch { normal, points }
}

/// The distance of a hull's furthest corner from its origin, which is the middle of its box.
fn radius_of(hull: &ConvexPolyhedron) -> f32 {
    hull.points().iter().map(|corner| corner.length_squared()).fold(0.0, f32::max).sqrt()
}

/// A hull that is scaled about its origin.
struct Magnified<'a> {
    hull: &'a ConvexPolyhedron,
    zoom: f32,
}

impl SupportMap for Magnified<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.hull.local_support_point(direction) * self.zoom
    }
}

/// A face of a hull. Its corners go anticlockwise, seen from outside.
struct HullFace<'a> {
    normal: Vec3,
    corners: &'a [u32],
    points: &'a [Vec3],
}

fn faces_of(hull: &ConvexPolyhedron) -> impl Iterator<Item = HullFace<'_>> {
    hull.faces().iter().map(|face| HullFace {
        normal: face.normal,
        corners: &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
            [..face.num_vertices_or_edges as usize],
        points: hull.points(),
    })
}

/// The face that looks most nearly along `direction`, unless even that one is seen edge-on.
fn facing(hull: &ConvexPolyhedron, direction: Vec3) -> Option<HullFace<'_>> {
    faces_of(hull)
        .max_by(|a, b| a.normal.dot(direction).total_cmp(&b.normal.dot(direction)))
        .filter(|face| face.normal.dot(direction) > EDGE_ON)
}

impl HullFace<'_> {
    fn corner(&self, index: usize) -> Vec3 {
        self.points[self.corners[index % self.corners.len()] as usize]
    }

    fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        (0..self.corners.len()).map(|index| [self.corner(index), self.corner(index + 1)])
    }

    fn nearest_to(&self, point: Vec3) -> Vec3 {
        let passed_edges = self
            .edges()
            .filter(|&[from, to]| (to - from).cross(self.normal).dot(point - from) > 0.0);
        let on_edge = |[from, to]: [Vec3; 2]| {
            from.lerp(
                to,
                ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0),
            )
        };
        passed_edges
            .map(on_edge)
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or_else(|| point - self.normal * (point - self.corner(0)).dot(self.normal))
    }

    /// The part of `outline` that lies over this face, seen along `direction`.
    fn clip(&self, mut outline: Vec<Vec3>, direction: Vec3) -> Vec<Vec3> {
        let mut kept = Vec::with_capacity(outline.len() + 4);
        for [from, to] in self.edges() {
            let outward = (to - from).cross(direction);
            for (index, &start) in outline.iter().enumerate() {
                let end = outline[(index + 1) % outline.len()];
                let [near, far] = [start, end].map(|point| (point - from).dot(outward));
                if near <= 0.0 {
                    kept.push(start);
                }
                if (near <= 0.0) != (far <= 0.0) {
                    kept.push(start.lerp(end, near / (near - far)));
                }
            }
            std::mem::swap(&mut outline, &mut kept);
            kept.clear();
        }
        outline
    }
}

/// Declares queries that rapier does not need of hulls, and so are left to the next dispatcher.
macro_rules! unsupported {
    ($($name:ident($($argument:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$answer, Unsupported> {
            Err(Unsupported)
        })*
    };
}

impl QueryDispatcher for HullContacts {
    unsupported! {
        intersection_test(&Pose, &dyn Shape, &dyn Shape) -> ShapeIntersection;
        distance(&Pose, &dyn Shape, &dyn Shape) -> ShapeDistance;
        contact(&Pose, &dyn Shape, &dyn Shape, f32) -> Option<Contact>;
        closest_points(&Pose, &dyn Shape, &dyn Shape, f32) -> ClosestPoints;
        cast_shapes(&Pose, Vec3, &dyn Shape, &dyn Shape, ShapeCastOptions) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            &NonlinearRigidMotion, &dyn Shape, &NonlinearRigidMotion, &dyn Shape, f32, f32, bool
        ) -> Option<ShapeCastHit>;
    }
}
