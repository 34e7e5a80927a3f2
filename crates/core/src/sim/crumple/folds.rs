//! Turns the smooth squeeze of the nodes into the folds of sheet metal, which does not get shorter.
//! They are only for the eye: no figure of a run depends on them.

use blastlab_geometry::BoxGrid;
use glam::{DVec3, Mat3A, UVec3, Vec3A, Vec4};

use super::dents::Dents;

/// The displacement of a dented skin, folds included, on a regular grid.
pub struct Folds {
    pub grid: BoxGrid,
    /// For each corner of the grid, the displacement in XYZ, and in W how strongly the skin is deformed there.
    pub corners: Vec<Vec4>,
}

/// A triangle wave between −1 and 1 with a period of 1. Its peaks are the sharp creases.
fn zigzag(turns: f32) -> f32 {
    4.0 * (turns - turns.floor() - 0.5).abs() - 1.0
}

/// The displacement that folds the skin at a corner. `squeeze` is the share lost along each axis, and
/// `outward` is from −1 to 1 across the vehicle and from 0 to 1 upwards. The unit is a box's width.
fn fold(at: Vec3A, squeeze: Vec3A, outward: Vec3A) -> Vec3A {
    /// The wavelengths, in boxes, of the small folds and of the large ones that buckle a bonnet.
    const WAVELENGTHS: [f32; 2] = [4.0, 11.0];
    let mut fold = Vec3A::ZERO;
    for axis in 0..3 {
        let [along, across, up] = [0, 1, 2].map(|turn| at[(axis + turn) % 3]);
        // Folds wander, or the car would look like a bellows.
        let wander = 0.22 * zigzag(across / 9.0 + up / 14.0)
            + 0.13 * zigzag(up / 5.0 - across / 13.0 + along / 7.0);
        // A sheet that keeps its length rises by this much for each unit of it.
        let rise = (1.0 - (1.0 - squeeze[axis]).powi(2)).sqrt() * (squeeze[axis] * 12.0).min(1.0);
        let [small, large] = WAVELENGTHS.map(|wavelength| {
            rise * wavelength / 4.0 * zigzag(along / wavelength + wander * 4.0 / wavelength)
        });
        let sideways = outward * (1.0 - Vec3A::AXES[axis]);
        // A bonnet buckles upwards behind what is crushed flat.
        let buckle = (1.0 - squeeze[axis]).powi(2) * (1.1 * large + 2.6 * rise);
        fold +=
            sideways * (0.8 * small + 0.2 * large - 0.3 * rise) + Vec3A::Z * sideways.z * buckle;
        // What is pushed flat against a barrier is rumpled too.
        fold -= Vec3A::AXES[axis]
            * outward[axis]
            * 0.3
            * rise
            * (1.0 + zigzag(across / 4.0 + 2.0 * wander) * zigzag(up / 5.0 + wander));
    }
    fold
}

impl Folds {
    pub fn of(dents: &Dents) -> Self {
        /// A squeeze of less than this share is elastic, or too slight to see.
        const SLIGHT: f32 = 0.012;
        let grid = dents.skeleton().skin_grid;
        let corners = grid.corner_grid();
        let step = grid.step.as_vec3a();
        let smooth: Vec<Vec3A> = dents
            .skeleton()
            .skin_bindings()
            .iter()
            .map(|binding| binding.blend(&dents.displacements))
            .collect();
        // A JBeam vehicle's own triangles fold by themselves, so they need less added, and least
        // where they are what is drawn.
        let depth = match dents.skeleton().authored() {
            Some(vehicle) if vehicle.skin_summary.is_none() => 0.2,
            Some(_) => 0.6,
            None => 1.0,
        };

        let corner = |at: UVec3| {
            // The derivatives of the smooth displacement, by central differences.
            let slopes = [0, 1, 2].map(|axis| {
                let low = at.saturating_sub(UVec3::AXES[axis]);
                let high = (at + UVec3::AXES[axis]).min(grid.counts);
                (smooth[corners.index(high)] - smooth[corners.index(low)])
                    / (step[axis] * (high - low)[axis] as f32)
            });
            let stretch =
                Vec3A::from([0, 1, 2].map(|axis| (slopes[axis] + Vec3A::AXES[axis]).length()));
            let squeeze = (1.0 - SLIGHT - stretch).max(Vec3A::ZERO);
            let share = at.as_vec3a() / grid.counts.as_vec3a();
            let outward = (2.0 * share - 1.0).with_z(((share.z - 0.15) / 0.45).clamp(0.0, 1.0));
            let folded = if squeeze == Vec3A::ZERO {
                squeeze
            } else {
                fold(at.as_vec3a(), squeeze, outward) * step * depth
            };
            let deformation = slopes.iter().map(|slope| slope.length_squared()).sum::<f32>().sqrt();
            (smooth[corners.index(at)] + folded).extend(deformation)
        };
        Self { grid, corners: corners.boxes().map(corner).collect() }
    }

    /// The displacement of a point. The function `dent` in the shaders must give the same.
    pub fn displacement_at(&self, point: DVec3) -> Vec3A {
        let term = |(corner, weight): (UVec3, f64)| {
            self.corners[self.grid.corner_grid().index(corner)] * weight as f32
        };
        Vec3A::from_vec4(
            self.grid.corner_weights(self.grid.box_at(point), point).map(term).into_iter().sum(),
        )
    }

    /// The normal that a surface has after folding, given the one that it had at `point`.
    pub fn folded_normal(&self, point: DVec3, normal: Vec3A) -> Vec3A {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let aside = DVec3::AXES[axis] * self.grid.step * 0.25;
            Vec3A::AXES[axis]
                + (self.displacement_at(point + aside) - self.displacement_at(point - aside))
                    / (2.0 * aside[axis] as f32)
        });
        (Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal).normalize_or(normal)
    }
}
