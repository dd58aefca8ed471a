// Exercises the assembler's directives. It assembles for every target.
.set COUNT, 3
BASE = 0x10 + 2 * (COUNT << 1)

.macro fill_sgprs first, count=2, value:vararg
  .set index, \first
  .rept \count
    s_mov_b32 s[index], \value
    .set index, index + 1
  .endr
.endm

.macro countdown register
loop\@:
  s_sub_u32 \register, \register, 1
  s_cbranch_scc0 loop\@
.endm

.text
.globl start
.p2align 8
.type start,@function
start:
  fill_sgprs 4, COUNT, BASE
  fill_sgprs first=8, value=-1
  countdown s4
  countdown s5
.if .amdgcn.gfx_generation_number >= 10
  s_mov_b32 s0, null
.elseif .amdgcn.gfx_generation_number == 9 && .amdgcn.gfx_generation_stepping > 0
  s_mov_b32 s0, ttmp15
.else
  s_mov_b32 s0, ttmp11
.endif
.ifndef ABSENT
  s_getpc_b64 s[0:1]
  s_add_u32 s0, s0, .Ltable - .
.endif
.irp register, v0, v1
  v_add_f32 \register, 0.5, -|v2|
.endr
1:
  s_branch 1f
  s_branch 1b
1:
  s_endpgm /* the end of the code */
.p2align 4
.Ltable:
  .long 0xdeadbeef, .Lend - start
  .short 1, -1
  .byte 'a', 0b11, 017, ~0 & 0x7f
  .quad 1 << 40
  .float 1.5
  .ascii "abc\n"
  .fill 2, 4, 7
.Lend:
.size start, .Lend - start
