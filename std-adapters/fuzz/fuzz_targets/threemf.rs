//! 3MF. What is not a zip archive is taken as model parts, separated by zero bytes, and packed into
//! one: a mutation would seldom get past the compression and its checksum.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.starts_with(b"PK") {
        raypick_fuzz::load(file);
    } else {
        let models = Vec::from_iter(file.splitn(4, |byte| *byte == 0));
        raypick_fuzz::load(&raypick_testkit::files::three_mf(&models));
    }
});
