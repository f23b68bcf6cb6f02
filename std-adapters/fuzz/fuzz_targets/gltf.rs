//! glTF and GLB. JSON that is followed by a zero byte and binary data is packed into a GLB, so
//! that either half can change its length.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    match file.iter().position(|byte| *byte == 0).filter(|_| file.starts_with(b"{")) {
        Some(end) => {
            raypick_fuzz::load(&raypick_testkit::files::glb(&file[..end], &file[end + 1..]))
        }
        None => raypick_fuzz::load(file),
    }
});
