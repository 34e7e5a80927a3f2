//! Vectors of three `f64`, with AVX2 or with scalar instructions.
//!
//! Both paths do the same additions and multiplications in the same order, and none is fused, so
//! they agree to the last bit.

use std::ops::{Add, Mul, Sub};

use glam::DVec3;

/// A vector in memory, padded and aligned for one AVX load. The fourth number is always 0.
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
        let Self([x, y, z, _]) = self;
        DVec3::new(x, y, z)
    }
}

/// A vector in registers. The operators work lane by lane, and `yzx` and `zxy` are swizzles.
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

/// An instruction set. Having a value of the type proves that the processor supports it.
pub(super) trait Cpu: Copy {
    type Lanes: Lanes;

    fn load(self, vector: &Packed) -> Self::Lanes;
    fn splat(self, number: f64) -> Self::Lanes;

    /// Runs `work` with the instruction set enabled. Only code that is inlined into `work` gets the
    /// instructions, which is why the solver's inner functions are all `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// The path that runs on any processor.
#[derive(Clone, Copy)]
pub(super) struct ScalarCpu;

impl Cpu for ScalarCpu {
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
    pub(in super::super) struct Avx2Lanes {
        cpu: V3,
        register: __m256d,
    }

    impl Cpu for V3 {
        type Lanes = Avx2Lanes;

        #[inline(always)]
        fn load(self, vector: &Packed) -> Avx2Lanes {
            Avx2Lanes { cpu: self, register: pulp::cast(vector.0) }
        }

        #[inline(always)]
        fn splat(self, number: f64) -> Avx2Lanes {
            Avx2Lanes { cpu: self, register: self.avx._mm256_set1_pd(number) }
        }

        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            self.vectorize(work)
        }
    }

    impl Lanes for Avx2Lanes {
        #[inline(always)]
        fn yzx(self) -> Self {
            let register = self.cpu.avx2._mm256_permute4x64_pd::<0b11_00_10_01>(self.register);
            Self { register, ..self }
        }

        #[inline(always)]
        fn zxy(self) -> Self {
            let register = self.cpu.avx2._mm256_permute4x64_pd::<0b11_01_00_10>(self.register);
            Self { register, ..self }
        }

        #[inline(always)]
        fn pack(self) -> Packed {
            Packed(pulp::cast(self.register))
        }
    }

    macro_rules! operator {
        ($name:ident, $method:ident, $instruction:ident) => {
            impl $name for Avx2Lanes {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    let register = self.cpu.avx.$instruction(self.register, other.register);
                    Self { register, ..self }
                }
            }
        };
    }
    operator!(Add, add, _mm256_add_pd);
    operator!(Sub, sub, _mm256_sub_pd);
    operator!(Mul, mul, _mm256_mul_pd);
}
