//! The methods of [`Simd`] for AVX2 and for AVX-512.

use std::arch::asm;
use std::arch::x86_64::*;
use std::sync::atomic::AtomicU32;

use bytemuck::cast;

use super::{Block, Level, OCTET, Simd};

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

pub(super) mod avx2 {
    use super::*;

    #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
    pub(in crate::simd) fn run<T>(work: impl FnOnce(Simd) -> T) -> T {
        work(Simd(Level::Avx2))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(in crate::simd) fn mask_of(words: &Block) -> u32 {
        let mut zeros = 0;
        for (index, part) in cast::<_, [__m256i; 4]>(*words).into_iter().enumerate() {
            let is_zero = _mm256_cmpeq_epi32(part, _mm256_setzero_si256());
            zeros |= _mm256_movemask_ps(_mm256_castsi256_ps(is_zero)) << (OCTET * index);
        }
        !zeros.cast_unsigned()
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(in crate::simd) fn flags_of(mask: u32) -> Block {
        let mask = _mm256_set1_epi32(mask.cast_signed());
        let mut bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
        let mut parts = [mask; 4];
        for part in &mut parts {
            *part = _mm256_cmpeq_epi32(_mm256_and_si256(mask, bits), bits);
            bits = _mm256_slli_epi32::<8>(bits);
        }
        cast(parts)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(in crate::simd) fn permute(table: &Block, indices: &Block) -> Block {
        let table: [__m256; 4] = cast(*table);
        let mut parts: [__m256i; 4] = cast(*indices);
        for part in &mut parts {
            let indices = *part;
            let from = |octet: usize| _mm256_permutevar8x32_ps(table[octet], indices);
            // A blend looks at the sign, so the two bits that name an octet go there in turn.
            let is_odd = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices));
            let is_upper = _mm256_castsi256_ps(_mm256_slli_epi32::<27>(indices));
            let lower = _mm256_blendv_ps(from(0), from(1), is_odd);
            let upper = _mm256_blendv_ps(from(2), from(3), is_odd);
            *part = _mm256_castps_si256(_mm256_blendv_ps(lower, upper, is_upper));
        }
        cast(parts)
    }

    // The optimiser never joins atomic accesses, and a plain access would be a data race.
    #[inline]
    #[allow(unsafe_code)]
    #[target_feature(enable = "avx2")]
    pub(in crate::simd) fn load(words: &[AtomicU32; OCTET]) -> [u32; OCTET] {
        let values: __m256i;
        // SAFETY: it reads just the 32 bytes behind the reference. x86 splits a vector access only
        // between aligned words, so it acts as eight relaxed loads.
        unsafe {
            asm!(
                "vmovdqu {values}, [{words}]",
                values = out(ymm_reg) values,
                words = in(reg) words.as_ptr(),
                options(readonly, nostack, preserves_flags),
            );
        }
        cast(values)
    }

    #[inline]
    #[allow(unsafe_code)]
    #[target_feature(enable = "avx2")]
    pub(in crate::simd) fn store(words: &[AtomicU32; OCTET], values: [u32; OCTET]) {
        // SAFETY: as in `load`. Atomics may be written through a shared reference.
        unsafe {
            asm!(
                "vmovdqu [{words}], {values}",
                words = in(reg) words.as_ptr(),
                values = in(ymm_reg) cast::<_, __m256i>(values),
                options(nostack, preserves_flags),
            );
        }
    }
}

pub(super) mod avx512 {
    pub(in crate::simd) use super::avx2::{load, store};
    use super::*;

    #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
    pub(in crate::simd) fn run<T>(work: impl FnOnce(Simd) -> T) -> T {
        work(Simd(Level::Avx512))
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(in crate::simd) fn mask_of(words: &Block) -> u32 {
        let [low, high]: [__m512i; 2] = cast(*words);
        let nonzero = |part| u32::from(_mm512_test_epi32_mask(part, part));
        nonzero(high) << 16 | nonzero(low)
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512dq")]
    pub(in crate::simd) fn flags_of(mask: u32) -> Block {
        let (low, high) = (mask as u16, (mask >> 16) as u16);
        cast([_mm512_movm_epi32(low), _mm512_movm_epi32(high)])
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(in crate::simd) fn permute(table: &Block, indices: &Block) -> Block {
        let [first, second]: [__m512i; 2] = cast(*table);
        let [low, high]: [__m512i; 2] = cast(*indices);
        let look_up = |indices| _mm512_permutex2var_epi32(first, indices, second);
        cast([look_up(low), look_up(high)])
    }
}
