//! Links the binary at a fixed address where that is known to work.
//!
//! The instruction tables hold some 25,000 pointers. Relocating them takes most of the start-up time.

fn main() {
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
