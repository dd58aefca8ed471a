// Goes round a loop that calls through a table, jumps through another, and reads data from the
// code's own section. It traps unless its sum is right. It has no waits, so that it assembles
// for every target.
.macro address low, high, symbol
  s_getpc_b64 s[\low:\high]
  s_add_u32 s\low, s\low, \symbol@rel32@lo+4
  s_addc_u32 s\high, s\high, \symbol@rel32@hi+12
.endm

.text
.type add_one,@function
add_one:
  s_add_u32 s10, s10, 1
  s_setpc_b64 s[30:31]
.size add_one, . - add_one

.type double,@function
double:
  s_lshl_b32 s10, s10, 1
  s_setpc_b64 s[30:31]
.size double, . - double

.p2align 4
.type constants,@object
constants:
  .long 100, 0xbf820003
.size constants, 8

.globl k
.p2align 8
.type k,@function
k:
  s_mov_b32 s10, 0
  s_mov_b32 s11, 0
again:
  address 4, 5, functions
  s_and_b32 s12, s11, 1
  s_lshl_b32 s12, s12, 3
  s_load_dwordx2 s[6:7], s[4:5], s12
  s_swappc_b64 s[30:31], s[6:7]
  s_add_u32 s11, s11, 1
  // SCC and an empty EXEC must survive the start of a block.
  s_mov_b64 s[14:15], exec
  s_mov_b64 exec, 0
  s_cmp_lt_u32 s11, 5
  s_cbranch_execnz wrong
  s_cbranch_execnz wrong
  s_mov_b64 exec, s[14:15]
  s_cbranch_scc1 again

  address 4, 5, add_one
  s_swappc_b64 s[30:31], s[4:5]
  address 4, 5, cases
  s_load_dwordx2 s[6:7], s[4:5], 0
  s_setpc_b64 s[6:7]
wrong:
  s_trap 2
  s_endpgm
last:
  address 4, 5, constants
  s_load_dword s12, s[4:5], 0
  s_add_u32 s10, s10, s12
  s_cmp_eq_u32 s10, 108
  s_cbranch_scc0 wrong
  s_endpgm
.size k, . - k

.data
.p2align 3
functions: .quad add_one, double
cases: .quad last
