//! The macro for inline assembly.

/// Adds code in LLVM's syntax to an [`Asm`](crate::typed::Asm), and checks it while Rust compiles.
///
/// It takes the assembler, its target, and then one instruction or label on each line. Braces hold a
/// Rust expression, which is a whole operand or the value of a modifier. It needs the feature
/// `inline-asm`.
///
/// ```
/// use wavetrap::amdgpu_asm;
/// use wavetrap::typed::{Asm, targets::Gfx1100, v};
///
/// let (sum, turns, stride) = (v![4], 100, 16);
/// let mut asm = Asm::<Gfx1100>::new();
/// amdgpu_asm! { asm, Gfx1100;
///     s_mov_b32 s0, {turns}
/// again:
///     global_load_b32 v2, v[0:1], off offset:{2 * stride}
///     s_waitcnt vmcnt(0)
///     v_add_f32 {sum}, {sum}, -|v2| clamp // A comment starts as in Rust.
///     s_sub_u32 s0, s0, 1
///     s_cbranch_scc0 again
/// }
/// assert_eq!(asm.finish()?.len(), 36);
/// # Ok::<(), wavetrap::typed::Error>(())
/// ```
///
/// | Write | For |
/// |---|---|
/// | `Gfx900`, `Wave64<Gfx1100>` | The target, which is the assembler's. It is a name, and no path, alias or family. |
/// | `{operand}` | Anything that the instruction's method takes there, such as `{-x.abs()}` or `{vmcnt(n)}`. |
/// | `offset:{n}`, `scope:{scope}`, `row_shr:{n}` | What the [modifier's method](crate::typed::Modifiers) takes. |
/// | `name:` | A label that the branches of this block can name. |
/// | `{label}:` | Binds a [`Label`](crate::typed::Label), which `s_branch {label}` can name from anywhere. |
///
/// A line without braces is checked in full, and so is the text of any other line. The compiler
/// checks the type of each expression. What depends on its value, or on several operands together, is
/// an error of `finish`, which names the line.
///
/// There are no directives. A `;` may end a line, but it starts no comment. The expressions cannot
/// use the assembler itself. Inside your own `macro_rules!`, put each `$fragment` in braces.
#[macro_export]
macro_rules! amdgpu_asm {
    ($asm:expr, $target:ty; $($code:tt)*) => {
        $crate::inline_asm! { [$crate] [$asm] [$target] $($code)* }
    };
}
