//! raypick for C and C++: a static library, declared in `include/raypick.h`.
//!
//! The header is generated from these files, so their doc comments are written for C, and the order
//! of the modules is its order. The rules that every caller must keep are at its top.
//!
//! A pointer to one value is taken as an `Option` of a reference, which makes null a case to handle
//! and needs no `unsafe`. What remains is in [`memory`], and where its functions are called. A
//! function that follows a pointer inside such a value, as with options, is `unsafe` itself.
#![no_std]
#![allow(unsafe_code, reason = "exported names, and memory that C describes by pointer and length")]
#![allow(clippy::missing_safety_doc, reason = "the contract is at the top of the header")]
#![allow(clippy::too_many_arguments, reason = "C has no builders")]
#![allow(unreachable_pub, reason = "cbindgen exports what is `pub`")]

mod status;

mod identity;
mod memory;

mod shapes;

mod model;

mod notes;

mod bake;

mod camera;

mod tools;

mod storage;

mod scene;

mod pose;

mod clip;

mod sparse;

mod vertices;

mod visibility;

mod triangles;

mod hit;

mod options;

mod pick;

mod details;

mod finger;

mod near;

mod visitor;

mod id_buffer;

mod select;

mod id_color;

mod draw;

#[cfg(test)]
mod tests;

// The `c` profile makes a library that stands alone. Other profiles unwind, which takes `std`.
#[cfg(panic = "unwind")]
extern crate std;

/// Never called: `.ci/c-interface` shows that the linker drops it.
#[cfg(not(panic = "unwind"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
