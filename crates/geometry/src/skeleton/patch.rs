//! Points of a crumpling body's skin, and the nodes that each moves with.

use glam::{DVec3, Vec3A};

/// The nodes that a point moves with: up to eight node indices, each with a weight. The weights add
/// up to 1, and unused entries have the weight 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeWeights(pub [(u32, f32); 8]);

impl NodeWeights {
    pub(super) fn of(weights: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let mut binding = Self::default();
        for (entry, (node, weight)) in binding.0.iter_mut().zip(weights) {
            *entry = (node, weight as f32);
        }
        binding
    }

    /// The weighted sum of `values`, which is indexed by node.
    #[inline]
    pub fn blend(&self, values: &[Vec3A]) -> Vec3A {
        let term = |&(node, weight): &(u32, f32)| values[node as usize] * weight;
        self.0.iter().map(term).sum()
    }

    /// Shares `amount` out among `values`, which is indexed by node.
    #[inline]
    pub fn spread(&self, amount: Vec3A, values: &mut [Vec3A]) {
        for &(node, weight) in &self.0 {
            values[node as usize] += amount * weight;
        }
    }
}

/// A hand's breadth of skin, by which a body touches things. If only nodes collided, a pole
/// between two rows of them would cut through the whole car.
#[derive(Clone, Copy, Debug)]
pub struct SkinPatch {
    /// Where the patch is on the undamaged vehicle.
    pub position: DVec3,
    /// The outward normal, or zero where the skin faces no one way.
    pub normal: DVec3,
    pub area: f64,
    pub binding: NodeWeights,
}
