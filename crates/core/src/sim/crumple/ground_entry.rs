//! Where the ground's push on a JBeam vehicle is counted.

use glam::DVec3;

use super::CrumplingBody;

impl CrumplingBody {
    /// The point of the undamaged vehicle at which the ground's push on `point` has entered it.
    ///
    /// A lattice's cells pile up as they are crushed, so its outer skin takes the whole push. A JBeam
    /// vehicle's triangles pass through each other, and the ground then touches doors that are really
    /// under the roof. So the push is followed down to the side of the vehicle's box.
    pub(super) fn ground_entry(&self, point: DVec3) -> DVec3 {
        if self.soft_body.skeleton.authored().is_none() {
            return point;
        }
        let down = self.soft_body.pose.turn_to_asset(DVec3::NEG_Z);
        let along_axes = self.grid.axes().transpose() * down;
        let half_size = DVec3::from(self.grid.size()) / 2.0;
        let to_sides = half_size - self.grid.to_local(point) * along_axes.signum();
        point + down * (to_sides / along_axes.abs().max(DVec3::splat(1e-9))).min_element()
    }
}
