//! Writes the sections of a linked object to a file, with the segments that load them.

use object::elf;
use object::write::elf::{FileHeader, FileHeaderLayout, ProgramHeader, SectionHeader};

use super::encoder;
use super::layout::{Layout, Output, PAGE};
use super::symbols::add_string;
use crate::write::{Error, SectionFlags, SectionType};

const HEADER_ALIGNMENT: usize = 8;

pub(super) fn write(header: &FileHeader, mut layout: Layout) -> Result<Vec<u8>, Error> {
    let strings = SectionType(elf::SHT_STRTAB.0);
    let names = layout.add(Output::new(
        ".shstrtab",
        strings,
        SectionFlags::default(),
        1,
    ));
    let mut table = vec![0];
    let outputs = layout.in_order().into_iter();
    let name_offsets = Vec::from_iter(outputs.map(|it| add_string(&mut table, &it.name)));
    layout[names].set(table);
    let outputs = layout.in_order();
    if outputs.len() >= usize::from(elf::SHN_LORESERVE) {
        return Err(Error::new("the linked object has too many sections"));
    }

    // The number of segments does not depend on where the contents start.
    let count = place(&outputs, 0).1.len() as u64;
    let start = encoder().file_header_size() + count * encoder().program_header_size();
    let (offsets, segments) = place(&outputs, start);
    let mut file = vec![0; start as usize];
    for (output, &offset) in outputs.iter().zip(&offsets) {
        file.resize(file.len().max(offset as usize), 0);
        file.extend(&output.bytes);
    }
    file.resize(file.len().next_multiple_of(HEADER_ALIGNMENT), 0);

    let positions = FileHeaderLayout {
        e_phoff: encoder().file_header_size(),
        segment_num: segments.len() as u32,
        e_shoff: file.len() as u64,
        section_num: outputs.len() as u32 + 1,
        shstrtab_index: layout.header_index(names),
    };
    encoder().null_section_header(&mut file, &positions);
    for ((output, sh_offset), sh_name) in outputs.iter().zip(offsets).zip(name_offsets) {
        let section = SectionHeader {
            sh_name,
            sh_type: elf::SectionType(output.section_type.0),
            sh_flags: elf::SectionFlags(output.flags.0),
            sh_addr: output.start(),
            sh_offset,
            sh_size: output.size,
            sh_link: output.link.map_or(0, |it| layout.header_index(it)),
            sh_info: output.info,
            sh_addralign: output.alignment,
            sh_entsize: output.entry_size,
        };
        encoder().section_header(&mut file, &section);
    }
    let mut headers = Vec::new();
    let written = encoder().file_header(&mut headers, header, &positions);
    written.map_err(Error::new)?;
    for segment in &segments {
        encoder().program_header(&mut headers, segment);
    }
    file[..headers.len()].copy_from_slice(&headers);
    Ok(file)
}

/// The offset in the file of each section, from `start` on, and the segments.
fn place(outputs: &[&Output], start: u64) -> (Vec<u64>, Vec<ProgramHeader>) {
    // A loader keeps alignments only relative to the first segment, so that must start at zero.
    let header_size = encoder().file_header_size();
    let mut loads = vec![ProgramHeader {
        p_type: elf::PT_LOAD,
        p_flags: elf::PF_R,
        p_offset: 0,
        p_vaddr: 0,
        p_paddr: 0,
        p_filesz: header_size,
        p_memsz: header_size,
        p_align: PAGE,
    }];
    let (mut offsets, mut others, mut free) = (Vec::new(), Vec::new(), start);
    for output in outputs {
        let offset = match output.size {
            0 => free,
            _ if output.is_loaded() => load(&mut loads, output, free),
            _ => free.next_multiple_of(output.alignment.min(PAGE)),
        };
        free = free.max(offset) + output.bytes.len() as u64;
        offsets.push(offset);
        let kind = match elf::SectionType(output.section_type.0) {
            elf::SHT_DYNAMIC => elf::PT_DYNAMIC,
            elf::SHT_NOTE if output.is_loaded() && output.size > 0 => elf::PT_NOTE,
            _ => continue,
        };
        others.push(segment(kind, output, offset, output.alignment));
    }
    loads.extend(others);
    (offsets, loads)
}

/// Adds a section to the last segment or to a new one, and gives its offset in the file.
fn load(loads: &mut Vec<ProgramHeader>, output: &Output, free: u64) -> u64 {
    let address = output.start();
    if let [_, .., last] = &mut loads[..]
        && last.p_flags == output.permissions()
        && address - (last.p_vaddr + last.p_memsz) < PAGE
        && (output.bytes.is_empty() || last.p_filesz == last.p_memsz)
    {
        let inside = address - last.p_vaddr;
        last.p_memsz = inside + output.size;
        if !output.bytes.is_empty() {
            last.p_filesz = last.p_memsz;
        }
        return last.p_offset + inside.min(last.p_filesz);
    }
    let offset = free + address.wrapping_sub(free) % PAGE;
    loads.push(segment(elf::PT_LOAD, output, offset, PAGE));
    offset
}

fn segment(kind: elf::ProgramType, output: &Output, offset: u64, alignment: u64) -> ProgramHeader {
    ProgramHeader {
        p_type: kind,
        p_flags: output.permissions(),
        p_offset: offset,
        p_vaddr: output.start(),
        p_paddr: output.start(),
        p_filesz: output.bytes.len() as u64,
        p_memsz: output.size,
        p_align: alignment,
    }
}
