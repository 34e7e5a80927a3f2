//! Three numbers at a time, with the processor's wide instructions or without them.
//!
//! Both ways do the same additions and multiplications in the same order, and none is fused, so
//! they agree to the last bit.

use std::ops::{Add, Mul, Sub};

use glam::DVec3;

/// A vector as it is kept in memory. The fourth number is always 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(super) struct Packed([f64; 4]);

impl From<DVec3> for Packed {
    #[inline(always)]
    fn from(vector: DVec3) -> Self {
        Self([vector.x, vector.y, vector.z, 0.0])
    }
}

impl Packed {
    #[inline(always)]
    pub fn vector(self) -> DVec3 {
        DVec3::new(self.0[0], self.0[1], self.0[2])
    }
}

/// A vector as it is worked on. The operators go number by number.
pub(super) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn yzx(self) -> Self;
    fn zxy(self) -> Self;
    fn pack(self) -> Packed;

    #[inline(always)]
    fn sum(self) -> f64 {
        let Packed([x, y, z, _]) = self.pack();
        x + y + z
    }
}

/// Proof that a set of instructions is there.
pub(super) trait Cpu: Copy {
    type Lanes: Lanes;

    fn load(self, vector: &Packed) -> Self::Lanes;
    fn splat(self, number: f64) -> Self::Lanes;
    /// Only what is inlined into `work` is compiled for these instructions.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

#[derive(Clone, Copy)]
pub(super) struct AnyCpu;

impl Cpu for AnyCpu {
    type Lanes = DVec3;

    #[inline(always)]
    fn load(self, vector: &Packed) -> DVec3 {
        vector.vector()
    }

    #[inline(always)]
    fn splat(self, number: f64) -> DVec3 {
        DVec3::splat(number)
    }

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl Lanes for DVec3 {
    #[inline(always)]
    fn yzx(self) -> Self {
        Self::new(self.y, self.z, self.x)
    }

    #[inline(always)]
    fn zxy(self) -> Self {
        Self::new(self.z, self.x, self.y)
    }

    #[inline(always)]
    fn pack(self) -> Packed {
        self.into()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::__m256d;

    use pulp::x86::V3;

    use super::{Add, Cpu, Lanes, Mul, Packed, Sub};

    #[derive(Clone, Copy)]
    pub(in super::super) struct Wide(V3, __m256d);

    impl Cpu for V3 {
        type Lanes = Wide;

        #[inline(always)]
        fn load(self, vector: &Packed) -> Wide {
            Wide(self, pulp::cast(vector.0))
        }

        #[inline(always)]
        fn splat(self, number: f64) -> Wide {
            Wide(self, self.avx._mm256_set1_pd(number))
        }

        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            self.vectorize(work)
        }
    }

    impl Lanes for Wide {
        #[inline(always)]
        fn yzx(self) -> Self {
            Self(self.0, self.0.avx2._mm256_permute4x64_pd::<0b11_00_10_01>(self.1))
        }

        #[inline(always)]
        fn zxy(self) -> Self {
            Self(self.0, self.0.avx2._mm256_permute4x64_pd::<0b11_01_00_10>(self.1))
        }

        #[inline(always)]
        fn pack(self) -> Packed {
            Packed(pulp::cast(self.1))
        }
    }

    macro_rules! operator {
        ($name:ident, $method:ident, $instruction:ident) => {
            impl $name for Wide {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    Self(self.0, self.0.avx.$instruction(self.1, other.1))
                }
            }
        };
    }
    operator!(Add, add, _mm256_add_pd);
    operator!(Sub, sub, _mm256_sub_pd);
    operator!(Mul, mul, _mm256_mul_pd);
}
