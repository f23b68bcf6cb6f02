//! OBJ text. A first vertex keeps it from being taken for another format.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // A byte-order mark only counts at the very start.
    let marked = text.first().is_some_and(|byte| *byte >= 0xef);
    raypick_fuzz::load(&[if marked { &b""[..] } else { b"v 0 0 0\n" }, text].concat());
});
