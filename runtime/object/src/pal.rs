//! The wave sizes in PAL's metadata, which AMD's graphics drivers use in place of descriptors.
//!
//! The source is LLVM's `AMDGPUPALMetadata`.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use wavetrap_isa::WaveSize;

use crate::error::{Result, damaged};
use crate::metadata::{NESTING_LIMIT, NOTE_OWNER, NOTE_TYPE};
use crate::{CodeObject, tables};

/// For metadata that does not state a stage's wave size: the register and the bit that ask for wave32.
const WAVE32_BITS: [(&str, u32, u32); 5] = [
    (".cs", 0x2e00, 15), // COMPUTE_DISPATCH_INITIATOR
    (".ps", 0xa1b6, 15), // SPI_PS_IN_CONTROL
    (".hs", 0xa2d5, 21), // VGT_SHADER_STAGES_EN
    (".gs", 0xa2d5, 22),
    (".vs", 0xa2d5, 23),
];

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "amdpal.pipelines", default)]
    pipelines: Vec<Pipeline>,
}

#[derive(Deserialize)]
struct Pipeline {
    #[serde(rename = ".hardware_stages", default)]
    stages: BTreeMap<String, Stage>,
    #[serde(rename = ".registers", default)]
    registers: HashMap<u32, u32>,
}

#[derive(Deserialize)]
struct Stage {
    #[serde(rename = ".entry_point")]
    entry_point: Option<String>,
    #[serde(rename = ".entry_point_symbol")]
    entry_point_symbol: Option<String>,
    #[serde(rename = ".wavefront_size")]
    wavefront_size: Option<u32>,
}

impl Pipeline {
    fn wave_size(&self, name: &str, stage: &Stage) -> Option<WaveSize> {
        let is_wave32 = match stage.wavefront_size {
            Some(lanes) => lanes == 32,
            None if self.registers.is_empty() => return None,
            None => {
                let (_, register, bit) = WAVE32_BITS.iter().find(|(stage, ..)| *stage == name)?;
                self.registers
                    .get(register)
                    .is_some_and(|value| value >> bit & 1 == 1)
            }
        };
        Some(if is_wave32 {
            WaveSize::Wave32
        } else {
            WaveSize::Wave64
        })
    }
}

/// The wave size of each hardware stage, with its address if its symbol is there.
pub(crate) fn wave_sizes(object: &CodeObject<'_>) -> Result<Vec<(Option<u64>, WaveSize)>> {
    let symbols = object.symbols().iter();
    let addresses: HashMap<_, _> = symbols.map(|it| (&*it.name, it.address)).collect();
    let mut sizes = Vec::new();
    for note in tables::notes(object.file, NOTE_OWNER, NOTE_TYPE)? {
        let mut reader = rmp_serde::Deserializer::from_read_ref(note);
        reader.set_max_depth(NESTING_LIMIT);
        let metadata = Metadata::deserialize(&mut reader);
        let metadata = metadata.map_err(|error| damaged(format!("its metadata: {error}")))?;
        for pipeline in &metadata.pipelines {
            for (name, stage) in &pipeline.stages {
                let usual = Some(format!("_amdgpu_{}_main", name.trim_start_matches('.')));
                let symbols = [&stage.entry_point_symbol, &stage.entry_point, &usual];
                let mut symbols = symbols.into_iter().flatten();
                let address = symbols.find_map(|it| addresses.get(it.as_str()).copied());
                sizes.extend(pipeline.wave_size(name, stage).map(|size| (address, size)));
            }
        }
    }
    Ok(sizes)
}
