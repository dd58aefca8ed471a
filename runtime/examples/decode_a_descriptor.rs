//! Explains the descriptor of a buffer, and that of a kernel.

use wavetrap::isa::Target;
use wavetrap::isa::registers::{BufferDescriptor, KernelDescriptor};

fn main() {
    let buffer = BufferDescriptor::new(Target::Gfx1030, [0x1000, 0x0004_7f12, 256, 0x3101_4fac]);
    println!("a buffer at {:#x}: {buffer:#?}", buffer.base());

    let mut bytes = [0; KernelDescriptor::SIZE];
    bytes[48..52].copy_from_slice(&0x00af_0043u32.to_le_bytes());
    let kernel = KernelDescriptor::from_bytes(bytes);
    println!(
        "a kernel with {} VGPRs: {kernel:#?}",
        kernel.vgprs(Target::Gfx900)
    );
}
