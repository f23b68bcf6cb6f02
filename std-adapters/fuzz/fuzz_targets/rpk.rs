//! The validator, then every kind of query on whatever it lets through.

#![no_main]

use raypick::Model;
use raypick_testkit::{query_every_way, reseal};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut file = file.to_vec();
    reseal(&mut file);
    if let Ok(model) = Model::from_bytes(&file[..]) {
        query_every_way(model);
    }
});
