//! AMD GPU code objects, offload bundles and kernel descriptors.
