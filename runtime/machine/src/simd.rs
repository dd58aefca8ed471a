//! Runs lane loops with the host's wide instructions, where it has them.

/// Proof that the host has the instructions that lane loops are compiled for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt");
        present.then_some(Self(()))
    }

    /// Runs `work`, which must be inlined to gain anything.
    // Baseline x86-64 has no fused multiply-add, so each lane would call the maths library.
    #[allow(unsafe_code)]
    #[inline]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,fma,bmi2,lzcnt")]
        fn compiled_wide<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: only `detect` makes a `Avx2`, and it has seen these features.
        unsafe { compiled_wide(work) }
    }
}

/// Other hosts have their vector instructions in their baseline.
#[cfg(not(target_arch = "x86_64"))]
impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Runs `work` as fast as the host allows.
#[inline]
pub(crate) fn widest<T>(avx2: Option<Avx2>, work: impl FnOnce() -> T) -> T {
    match avx2 {
        Some(avx2) => avx2.run(work),
        None => work(),
    }
}

/// The numbers of the set bits, from the lowest.
#[inline]
pub(crate) fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64)?;
        mask &= mask - 1;
        Some(lane)
    })
}
