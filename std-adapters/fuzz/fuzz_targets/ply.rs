//! PLY, text and binary.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    raypick_fuzz::load(&[b"ply", file.get(3..).unwrap_or_default()].concat());
});
