# The processors, and the named sets of them that the other files use.
#
# Wherever the spec takes a set of targets, it is a list of terms separated by spaces:
#   gfx90a            one processor
#   gfx9              a generation
#   gfx8-10, gfx11+   a run of generations
#   cdna2+            a feature from below
#   !gfx908           removes those targets from the terms before it

generations: [gfx6, gfx7, gfx8, gfx9, gfx10, gfx11, gfx12]

# `elf` is the machine number in a code object's e_flags.
# A generic target `covers` the processors that run its code (LLVM's AMDGPUUsage, "AMDGPU Generic Processors").
# A `principal` target stands for its kind in the built-in handlers and the conformance runs.
targets:
  - { name: gfx600, generation: gfx6, elf: 0x20, aliases: [tahiti] }
  - { name: gfx601, generation: gfx6, elf: 0x21, aliases: [pitcairn, verde] }
  - { name: gfx602, generation: gfx6, elf: 0x3a, aliases: [hainan, oland] }
  - { name: gfx700, generation: gfx7, elf: 0x22, aliases: [kaveri] }
  - { name: gfx701, generation: gfx7, elf: 0x23, aliases: [hawaii] }
  - { name: gfx702, generation: gfx7, elf: 0x24 }
  - { name: gfx703, generation: gfx7, elf: 0x25, aliases: [kabini, mullins] }
  - { name: gfx704, generation: gfx7, elf: 0x26, aliases: [bonaire] }
  - { name: gfx705, generation: gfx7, elf: 0x3b }
  - { name: gfx801, generation: gfx8, elf: 0x28, aliases: [carrizo] }
  - { name: gfx802, generation: gfx8, elf: 0x29, aliases: [iceland, tonga] }
  - { name: gfx803, generation: gfx8, elf: 0x2a, aliases: [fiji, polaris10, polaris11], principal: true }
  - { name: gfx805, generation: gfx8, elf: 0x3c, aliases: [tongapro] }
  - { name: gfx810, generation: gfx8, elf: 0x2b, aliases: [stoney] }
  - { name: gfx900, generation: gfx9, elf: 0x2c, principal: true }
  - { name: gfx902, generation: gfx9, elf: 0x2d }
  - { name: gfx904, generation: gfx9, elf: 0x2e }
  - { name: gfx906, generation: gfx9, elf: 0x2f, principal: true }
  - { name: gfx908, generation: gfx9, elf: 0x30, principal: true }
  - { name: gfx909, generation: gfx9, elf: 0x31 }
  - { name: gfx90a, generation: gfx9, elf: 0x3f, principal: true }
  - { name: gfx90c, generation: gfx9, elf: 0x32 }
  - { name: gfx942, generation: gfx9, elf: 0x4c, principal: true }
  - { name: gfx950, generation: gfx9, elf: 0x4f, principal: true }
  - { name: gfx9-generic, generation: gfx9, elf: 0x51, covers: "gfx9 !cdna" }
  - { name: gfx9-4-generic, generation: gfx9, elf: 0x5f, covers: "cdna3+" }
  - { name: gfx1010, generation: gfx10, elf: 0x33, principal: true }
  - { name: gfx1011, generation: gfx10, elf: 0x34 }
  - { name: gfx1012, generation: gfx10, elf: 0x35 }
  - { name: gfx1013, generation: gfx10, elf: 0x42 }
  - { name: gfx10-1-generic, generation: gfx10, elf: 0x52, covers: "rdna1" }
  - { name: gfx1030, generation: gfx10, elf: 0x36, principal: true }
  - { name: gfx1031, generation: gfx10, elf: 0x37 }
  - { name: gfx1032, generation: gfx10, elf: 0x38 }
  - { name: gfx1033, generation: gfx10, elf: 0x39 }
  - { name: gfx1034, generation: gfx10, elf: 0x3e }
  - { name: gfx1035, generation: gfx10, elf: 0x3d }
  - { name: gfx1036, generation: gfx10, elf: 0x45 }
  - { name: gfx10-3-generic, generation: gfx10, elf: 0x53, covers: "rdna2" }
  - { name: gfx1100, generation: gfx11, elf: 0x41, principal: true }
  - { name: gfx1101, generation: gfx11, elf: 0x46 }
  - { name: gfx1102, generation: gfx11, elf: 0x47 }
  - { name: gfx1103, generation: gfx11, elf: 0x44 }
  - { name: gfx1150, generation: gfx11, elf: 0x43 }
  - { name: gfx1151, generation: gfx11, elf: 0x4a, principal: true }
  - { name: gfx1152, generation: gfx11, elf: 0x55 }
  - { name: gfx1153, generation: gfx11, elf: 0x58 }
  - { name: gfx11-generic, generation: gfx11, elf: 0x54, covers: "gfx11" }
  - { name: gfx1200, generation: gfx12, elf: 0x48, principal: true }
  - { name: gfx1201, generation: gfx12, elf: 0x4e }
  - { name: gfx12-generic, generation: gfx12, elf: 0x59, covers: "rdna4" }
  - { name: gfx1250, generation: gfx12, elf: 0x49, principal: true }
  - { name: gfx1251, generation: gfx12, elf: 0x5a }

# The processors that Linux gives one trap handler (amdkfd, kfd_cwsr_init). Each target with `cwsr` is in one set.
trap_handlers: [gfx8, "gfx9 !cdna", gfx908, gfx90a, gfx942 gfx9-4-generic, gfx950, rdna1, rdna2, gfx11, rdna4, gfx125x]

# The typed layer has a family for each run of these sets, such as `Gfx9To11`. Code that is generic over a family may
# use whatever its members share, so a family never gains a member that lacks any of that.
# `any` is the run that `AnyTarget` stands for. Each family such as `Gfx9Plus` ends where it does.
families:
  steps: { gfx6: gfx6, gfx7: gfx7, gfx8: gfx8, gfx9: gfx9, gfx10: gfx10, gfx11: gfx11, gfx12: rdna4, gfx125x: gfx125x }
  any: [gfx8, gfx12]

# The versions of code object v2 that are not a processor's own, or that switch XNACK on
# (LLVM's AMDGPUUsage, "Code Object V2 Supported Processors and Fixed Target Feature Settings").
isa_versions:
  - { version: [8, 0, 0], target: gfx802 }
  - { version: [8, 0, 1], target: gfx801, xnack: true }
  - { version: [8, 0, 4], target: gfx803 }
  - { version: [8, 1, 0], target: gfx810, xnack: true }
  - { version: [9, 0, 1], target: gfx900, xnack: true }
  - { version: [9, 0, 3], target: gfx902, xnack: true }
  - { version: [9, 0, 5], target: gfx904, xnack: true }
  - { version: [9, 0, 7], target: gfx906, xnack: true }

# Named sets. One with a `doc` is also a variant of the public `Feature` enum, and a `family` is a type of the typed layer.
features:
  - { name: cdna3+, on: gfx942 gfx950 gfx9-4-generic, family: true }
  - { name: cdna2+, on: gfx90a cdna3+, family: true }
  - { name: cdna, on: gfx908 cdna2+, family: true }
  - { name: rdna1, on: gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic, family: true }
  - { name: rdna2, on: gfx10 !rdna1, family: true }
  - { name: rdna3.5, on: gfx1150 gfx1151 gfx1152 gfx1153, family: true }
  - { name: gfx125x, on: gfx1250 gfx1251 }
  - { name: rdna4, on: gfx12 !gfx125x }
  - { name: mad_mix, on: gfx900 gfx902 gfx909 gfx90c }
  - { name: images, on: gfx6+ !cdna3+ !gfx125x }
  - { name: cwsr, on: gfx8+, doc: "The driver can save and restore a running wave through its trap handler." }
  - { name: wave64, on: gfx6+ !gfx125x, doc: "Waves may have 64 lanes." }
  - { name: wave32, on: gfx10+, doc: "Waves may have 32 lanes, and do by default." }
  - { name: agprs, on: cdna, doc: "There is a file of accumulation registers." }
  - { name: unified_vgprs, on: cdna2+, doc: "VGPRs and AGPRs are one allocation." }
  - { name: aligned_vgprs, on: cdna2+ gfx125x, doc: "Tuples of vector registers start on even ones." }
  - { name: vgpr_msb, on: gfx125x, doc: "A wave has up to 1,024 VGPRs, and MODE gives each operand the top bits of its number." }
  - { name: setreg_sets_banks, on: gfx1250, doc: "`s_setreg_imm32_b32` on any bits of MODE also copies the banks from their place in its literal." }
  - { name: clusters, on: gfx125x, doc: "Workgroups can be launched in clusters, which share a barrier." }
  - { name: xnack, on: gfx801 gfx810 gfx9 rdna1 gfx125x, doc: "A memory access can be replayed after a page fault." }
  - { name: sramecc, on: gfx906 cdna gfx125x, doc: "Register files may be protected by ECC." }
  - { name: fixed_sgprs, on: gfx802 gfx805, doc: "A fault in the launch makes every kernel ask for 96 SGPRs." }
  - { name: architected_scratch, on: cdna3+ gfx11+, doc: "The launch sets up scratch memory, and no descriptor is needed." }
  - { name: true16, on: gfx11+, doc: "The halves of a VGPR are operands of their own." }
  - { name: true16_text, on: gfx11, doc: "Listings name the lower half of a VGPR as `.l`." }
  - { name: wide_dpp_broadcasts, on: cdna2+ gfx1251, doc: "DPP moves 64-bit operands, but only to broadcast them." }
  - { name: unsigned_zero_fp8, on: gfx942, doc: "Floats of eight bits have one zero and one NaN, and half the usual range." }
  - { name: packed_d16, on: gfx810 gfx9+, doc: "Formatted 16-bit data is packed two to a register." }
  - { name: g16, on: gfx10+, doc: "The opcode, not `a16`, says whether gradients have 16 bits." }
  - { name: partial_nsa, on: gfx11+, doc: "The last of an image's listed addresses may be a tuple." }
  - { name: two_scalar_sources, on: gfx10+, doc: "A vector instruction may read two scalar values." }
  - { name: shared_dual_move, on: gfx12, doc: "Two moves in one instruction may read the same VGPR bank." }
  # As in the calls that clang 22 writes, which extend the sign themselves on these targets alone.
  - { name: zero_extended_pc, on: rdna4, doc: "`s_getpc_b64` does not copy the top bit of its address upwards." }
