// The frame of a random program, for the GPU and for the host. The program defines `first` and
// `second`, and work-items trade values through LDS between the two.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

enum { BLOCK = 96, GROUPS = 2, INPUTS = 256, TOTALS = 4 };

// Which NaN an operation gives differs between processors.
static u64 of_f16(f16 x) { union { f16 f; u16 u; } b = {x}; return x != x ? 1 : b.u; }
static u64 of_f32(f32 x) { union { f32 f; u32 u; } b = {x}; return x != x ? 1 : b.u; }
static u64 of_f64(f64 x) { union { f64 f; u64 u; } b = {x}; return x != x ? 1 : b.u; }
static f16 as_f16(u64 x) { union { u16 u; f16 f; } b = {x}; return b.f; }
static f32 as_f32(u64 x) { union { u32 u; f32 f; } b = {x}; return b.f; }
static f64 as_f64(u64 x) { union { u64 u; f64 f; } b = {x}; return b.f; }

// With no arithmetic of that type, LLVM keeps the bits of an f32 until it stores a result.
#ifdef __GFX7__
#define ROUNDED(value) ((volatile f16){value})
#else
#define ROUNDED(value) (value)
#endif

#ifndef __AMDGPU__
f16 sqrtf16(f16 x) { return __builtin_sqrt(x); }
#endif

static u64 first(const u64 *in, u64 seed);
static u64 second(const u64 *in, u64 seed);

static void count(u64 *totals, u64 value) {
    __atomic_fetch_add(&totals[0], value, __ATOMIC_RELAXED);
    __atomic_fetch_xor((u32 *)&totals[1], value, __ATOMIC_RELAXED);
    __atomic_fetch_max((i32 *)&totals[2], (i32)value, __ATOMIC_RELAXED);
    __atomic_fetch_add((u16 *)&totals[3], value, __ATOMIC_RELAXED);
}

#ifdef __AMDGPU__
static __attribute__((address_space(3), loader_uninitialized)) u64 traded[BLOCK];
static __attribute__((address_space(3), loader_uninitialized)) u32 sum;

static void barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__attribute__((amdgpu_kernel, visibility("default"))) void program(u64 *out, const u64 *in) {
    u32 own = __builtin_amdgcn_workitem_id_x();
    u32 id = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + own;
    sum = 0;
    barrier();
    traded[own] = first(in, id);
    __atomic_fetch_add(&sum, traded[own], __ATOMIC_RELAXED);
    barrier();
    out[TOTALS + id] = second(in, traded[(own + 37) % BLOCK] + sum);
    count(out, out[TOTALS + id]);
}
#else
#include <stdio.h>

int main(void) {
    static u64 in[INPUTS], out[TOTALS + GROUPS * BLOCK], traded[BLOCK];
    if (fread(in, sizeof in, 1, stdin) != 1) return 1;
    for (u32 base = 0; base < GROUPS * BLOCK; base += BLOCK) {
        u32 sum = 0;
        for (u32 own = 0; own < BLOCK; own++) sum += traded[own] = first(in, base + own);
        for (u32 own = 0; own < BLOCK; own++) {
            out[TOTALS + base + own] = second(in, traded[(own + 37) % BLOCK] + sum);
            count(out, out[TOTALS + base + own]);
        }
    }
    fwrite(out, sizeof out, 1, stdout);
}
#endif
