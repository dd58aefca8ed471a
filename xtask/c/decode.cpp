// Times LLVM's decoder alone: decode PROCESSOR FILE. It prints the instructions and the seconds.
#include <chrono>
#include <cstdio>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>

int main(int, char **args) {
    using namespace llvm;
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    Triple triple("amdgcn-amd-amdhsa");
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(triple, error);
    MCRegisterInfo *registers = target->createMCRegInfo(triple);
    MCSubtargetInfo *processor = target->createMCSubtargetInfo(triple, args[1], "");
    MCContext context(triple, target->createMCAsmInfo(*registers, triple, {}), registers, processor);
    MCDisassembler *decoder = target->createMCDisassembler(*processor, context);
    auto file = MemoryBuffer::getFile(args[2]);
    ArrayRef<uint8_t> code(reinterpret_cast<const uint8_t *>((*file)->getBufferStart()), (*file)->getBufferSize());

    auto start = std::chrono::steady_clock::now();
    long count = 0;
    for (uint64_t offset = 0, size; offset < code.size(); offset += size ? size : 4, count++) {
        MCInst instruction;
        decoder->getInstruction(instruction, size, code.slice(offset), offset, nulls());
    }
    std::printf("%ld %f\n", count, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
