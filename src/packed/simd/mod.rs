//! The instruction sets, and the choice among them. `.ci/arm` compiles this module alone, so it uses no other.

#[cfg(all(target_arch = "x86_64", not(ferz_portable)))]
mod avx2;
#[cfg(all(target_arch = "x86_64", not(ferz_portable)))]
mod avx512;
#[cfg(all(
    any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"),
    not(ferz_portable)
))]
mod bits128;
#[cfg(all(
    any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"),
    not(ferz_portable)
))]
mod shuffles;
#[cfg(all(
    test,
    any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"),
    not(ferz_portable)
))]
mod twins;
mod vector;

use std::fmt;

pub(crate) use vector::{Block, Join, Supports, Vector};

/// Which vector instructions the packed engine uses. All give the same answers and the same counts of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Simd {
    /// The widest that the processor has
    #[default]
    Auto,
    /// None but what the compiler finds
    Portable,
    /// SSE4.1, NEON or WebAssembly's
    #[cfg_attr(feature = "cli", value(name = "128"))]
    Bits128,
    /// AVX2
    Avx2,
    /// AVX-512, with VBMI2
    Avx512,
}

/// Work that is compiled once for each instruction set.
pub(crate) trait Vectorised {
    type Output;

    fn with<V: Vector>(self, vector: V) -> Self::Output;
}

impl Vectorised for () {
    type Output = ();

    fn with<V: Vector>(self, _: V) {}
}

impl Simd {
    /// The level that this stands for on the processor at hand, unless that lacks it.
    pub fn available(self) -> Option<Self> {
        match self {
            Self::Auto => [Self::Avx512, Self::Avx2, Self::Bits128, Self::Portable]
                .into_iter()
                .find_map(Self::available),
            _ => self.run(()).map(|()| self),
        }
    }

    /// Does `work` at this level, unless the processor lacks it.
    pub(crate) fn run<W: Vectorised>(self, work: W) -> Option<W::Output> {
        Some(match self {
            Self::Auto => return self.available()?.run(work),
            Self::Portable => work.with(vector::Portable),
            #[cfg(all(
                any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"),
                not(ferz_portable)
            ))]
            Self::Bits128 => work.with(bits128::Bits128::detect()?),
            #[cfg(all(target_arch = "x86_64", not(ferz_portable)))]
            Self::Avx2 => work.with(avx2::Avx2::detect()?),
            #[cfg(all(target_arch = "x86_64", not(ferz_portable)))]
            Self::Avx512 => work.with(avx512::Avx512::detect()?),
            #[cfg(any(not(target_arch = "x86_64"), ferz_portable))]
            _ => return None,
        })
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Portable => "portable",
            Self::Bits128 => "128",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}
