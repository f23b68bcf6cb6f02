//! On Linux, takes `memcpy` and its kin from the C library, and nothing else.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg=-nostartfiles");
        println!("cargo::rustc-link-lib=c");
    }
}
