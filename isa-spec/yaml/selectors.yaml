# What the number in an operand field selects. Numbers not listed are reserved.
# A nine-bit field reaches the VGPRs; AGPRs follow them here, and a separate bit chooses those.

# `numbered` files are written `s5` and `s[4:7]`, pairs `vcc`, `vcc_lo` and `vcc_hi`.
# A `source` is read-only and as wide as its operand.
# In a `vector` file each lane has its own value.
# `align` is the most that a tuple's first register must be a multiple of.
# `overrun` is the last selector that hardware lets a tuple run on to.
files:
  - { name: sgpr, text: s, shape: numbered, align: 4, overrun: 107, at: { gfx6-7: 0-103, gfx8-9: 0-101, gfx10+: 0-105 }, doc: Scalar registers. }
  - { name: vgpr, text: v, shape: numbered, vector: true, overrun: { gfx125x: 542 }, at: 256-511, doc: Vector registers. }
  - { name: agpr, text: a, aliases: [acc], shape: numbered, vector: true, at: { cdna: 512-767 }, doc: Accumulation registers. }
  - { name: ttmp, shape: numbered, align: 4, at: { gfx6-8: 112-123, gfx9+: 108-123 }, doc: "The trap handler's scalar registers." }
  - { name: flat_scratch, shape: pair, at: { gfx7: 104-105, gfx8-9: 102-103 }, doc: "Where the wave's scratch memory is." }
  - { name: xnack_mask, shape: pair, at: { gfx8-9: 104-105 }, doc: The lanes whose memory access must be replayed. }
  - { name: vcc, shape: pair, at: 106-107, doc: The vector condition code. }
  - { name: tba, shape: pair, at: { gfx6-8: 108-109 }, doc: "The trap handler's address." }
  - { name: tma, shape: pair, at: { gfx6-8: 110-111 }, doc: "The address of the trap handler's memory." }
  - { name: m0, shape: single, at: { gfx6-10: 124-124, gfx11+: 125-125 }, doc: "The index, message and LDS register." }
  - { name: "null", shape: source, at: { gfx10: 125-125, gfx11+: 124-124 }, doc: Reads as zero and drops writes. }
  - { name: exec, shape: pair, at: 126-127, doc: The active lanes. }
  - { name: shared_base, text: src_shared_base, aliases: [shared_base], shape: source, at: { gfx9+: 235-235 }, doc: Where LDS starts in the flat address space. }
  - { name: shared_limit, text: src_shared_limit, aliases: [shared_limit], shape: source, at: { gfx9+: 236-236 }, doc: Where LDS ends in the flat address space. }
  - { name: private_base, text: src_private_base, aliases: [private_base], shape: source, at: { gfx9+: 237-237 }, doc: Where scratch starts in the flat address space. }
  - { name: private_limit, text: src_private_limit, aliases: [private_limit], shape: source, at: { gfx9+: 238-238 }, doc: Where scratch ends in the flat address space. }
  - { name: pops_exiting_wave_id, text: src_pops_exiting_wave_id, aliases: [pops_exiting_wave_id], shape: source, at: { gfx9-10: 239-239 }, doc: The wave that is leaving an ordered pixel section. }
  - { name: vccz, text: src_vccz, aliases: [vccz], shape: source, at: { gfx6-10: 251-251 }, doc: Whether VCC is zero. }
  - { name: execz, text: src_execz, aliases: [execz], shape: source, at: { gfx6-10: 252-252 }, doc: Whether EXEC is zero. }
  - { name: scc, text: src_scc, aliases: [scc], shape: source, at: 253-253, doc: The scalar condition code. }
  - { name: lds_direct, text: src_lds_direct, aliases: [lds_direct], shape: single, at: { gfx6+ !cdna2+ !gfx125x: 254-254 }, doc: The LDS word that M0 addresses. }
  - { name: flat_scratch_base_lo, text: src_flat_scratch_base_lo, shape: source, at: { gfx125x: 230-230 }, doc: "The flat address of the wave's scratch memory, or its low word." }
  - { name: flat_scratch_base_hi, text: src_flat_scratch_base_hi, shape: source, at: { gfx125x: 231-231 }, doc: "The high word of the flat address of the wave's scratch memory." }

# Inline constants: selector `at` is `from`, and each next selector one step towards `to`.
integers:
  - { at: 128, from: 0, to: 64 }
  - { at: 193, from: -1, to: -16 }

# An operand gets the value rounded to its own type. `single` is the text below 64 bits.
floats:
  - { at: 240, value: 0.5 }
  - { at: 241, value: -0.5 }
  - { at: 242, value: 1.0 }
  - { at: 243, value: -1.0 }
  - { at: 244, value: 2.0 }
  - { at: 245, value: -2.0 }
  - { at: 246, value: 4.0 }
  - { at: 247, value: -4.0 }
  - { at: 248, value: 0.15915494309189532, single: "0.15915494", on: gfx8+ }

# Selectors that announce a further word.
escapes:
  - { name: dpp8, at: { gfx10+: 233 }, doc: A DPP8 word follows. }
  - { name: dpp8_fi, at: { gfx10+: 234 }, doc: "A DPP8 word follows, and inactive lanes are fetched." }
  - { name: sdwa, at: { gfx8-10: 249 }, doc: An SDWA word follows. }
  - { name: dpp, at: { gfx8+: 250 }, doc: A DPP word follows. }
  - { name: literal, at: 255, doc: A 32-bit constant follows. }
  - { name: literal64, at: { gfx125x: 254 }, doc: A 64-bit constant follows. }

# What an operand may be: files, `inline`, `literal`, earlier classes, and `!` to remove some.
classes:
  - { name: tuple, of: sgpr ttmp }
  - { name: status, of: shared_base shared_limit private_base private_limit pops_exiting_wave_id vccz execz scc flat_scratch_base_lo flat_scratch_base_hi }
  - { name: sreg, of: tuple flat_scratch xnack_mask vcc tba tma m0 null exec status }
  - { name: sreg_no_m0, of: sreg !m0 }
  - { name: sreg_no_exec, of: sreg !exec }
  - { name: sreg_no_status, of: sreg !status }
  - { name: sdata, of: sreg !m0 !exec }
  - { name: sinline, of: sreg inline }
  - { name: ssrc, of: sreg inline literal literal64 }
  - { name: ssrc_lds, of: ssrc lds_direct }
  - { name: barrier, of: m0 inline }
  - { name: vgpr_lds, of: vgpr lds_direct }
  - { name: vinline, of: vgpr inline }
  - { name: ainline, of: agpr inline }
  - { name: no_literal, of: vgpr sreg inline }
  - { name: vsrc, of: vgpr ssrc }
  - { name: no_inline, of: vsrc !inline }
  - { name: vsrc_lds, of: vsrc lds_direct }

# The constant bus carries a vector instruction's scalar sources: the literal, these `named` registers, and these
# files where it reads them `unnamed` (LLVM's AMDGPUAsmParser.cpp, usesConstantBus and findImplicitSGPRReadInVOP).
constant_bus: { named: sreg !null, unnamed: vcc m0 }
