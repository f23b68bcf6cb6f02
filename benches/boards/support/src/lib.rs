//! Start-up, printing, a screen and exit for three boards: a Cortex-M4F, a Cortex-M0 and an RV32.
//!
//! Text and the exit status go to the emulator or the debug probe, by semihosting. A panic or a
//! processor fault ends the program with a failure.
//!
//! ```ignore
//! #![no_std]
//! #![no_main]
//!
//! board::entry!(main);
//!
//! fn main() {
//!     board::println!("hello from the {}", board::NAME);
//! }
//! ```
//!
//! The linker flag and the emulators' command lines are in `demo/firmware/.cargo/config.toml`.
//! A crate in another folder passes that file to `cargo --config`.
#![no_std]

mod screen;

pub use screen::Screen;
use semihosting::process::exit;
pub use semihosting::{print, println};

/// The short name of the board that this is built for.
pub const NAME: &str = if cfg!(target_arch = "riscv32") {
    "rv32"
} else if cfg!(target_abi = "eabihf") {
    "m4f"
} else {
    "m0"
};

/// Names the program: a `fn()`. When it returns, the board exits with success.
#[macro_export]
macro_rules! entry {
    ($main:path) => {
        // SAFETY: only this macro defines the symbol, and a second use of it does not link.
        #[unsafe(no_mangle)]
        fn board_program() {
            let program: fn() = $main;
            program();
        }
    };
}

// SAFETY: `entry!` defines it with this signature.
unsafe extern "Rust" {
    safe fn board_program();
}

#[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
#[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
fn start() -> ! {
    board_program();
    exit(0)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    semihosting::eprintln!("{info}");
    exit(1)
}

/// Takes the place of the runtimes' own handlers, which spin for ever.
// SAFETY: the runtimes expect these symbols, with no more than this signature.
#[cfg_attr(target_arch = "arm", unsafe(export_name = "HardFault"))]
#[cfg_attr(target_arch = "riscv32", unsafe(export_name = "ExceptionHandler"))]
extern "C" fn fault() -> ! {
    semihosting::eprintln!("processor fault");
    exit(1)
}
