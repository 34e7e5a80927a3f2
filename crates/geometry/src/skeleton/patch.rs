use glam::{DVec3, Vec3A};

/// Up to eight nodes, with weights that add up to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Binding(pub [(u32, f32); 8]);

impl Binding {
    pub(super) fn of(weights: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let mut binding = Self::default();
        for (place, (node, weight)) in binding.0.iter_mut().zip(weights) {
            *place = (node, weight as f32);
        }
        binding
    }

    /// `values` is by node.
    #[inline]
    pub fn blend(&self, values: &[Vec3A]) -> Vec3A {
        let term = |&(node, weight): &(u32, f32)| values[node as usize] * weight;
        self.0.iter().map(term).sum()
    }

    /// Shares `amount` out among `values`, which is by node.
    #[inline]
    pub fn spread(&self, amount: Vec3A, values: &mut [Vec3A]) {
        self.0.iter().for_each(|&(node, weight)| values[node as usize] += amount * weight);
    }
}

/// A hand's breadth of skin, by which a body touches things. With its nodes alone, a pole between
/// two rows would cut through the whole car.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub place: DVec3,
    /// Zero where the skin faces no one way.
    pub normal: DVec3,
    pub area: f64,
    pub binding: Binding,
}
