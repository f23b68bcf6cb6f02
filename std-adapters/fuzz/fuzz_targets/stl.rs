//! STL, as it is and as a binary file whose count of triangles fits its length.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    raypick_fuzz::load(file);
    if let Some(body) = file.get(84..).filter(|_| !file.starts_with(b"solid")) {
        let count = (body.len() as u32 / 50).to_le_bytes();
        raypick_fuzz::load(&[&file[..80], &count, body].concat());
    }
});
