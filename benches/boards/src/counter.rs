//! The processor's own counter. On hardware it counts cycles. Under QEMU's `-icount` it advances by
//! a fixed amount for each instruction.

use core::arch::asm;

/// The instructions in one turn of [`spin`].
pub const SPIN_INSTRUCTIONS: u32 = 2;

/// Runs a loop of known length.
#[inline(always)]
pub fn spin(turns: u32) {
    // SAFETY: it changes only the register that it is given, and the flags.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("2: subs {0}, #1", "bne 2b", inout(reg) turns => _, options(nomem, nostack));
        #[cfg(target_arch = "riscv32")]
        asm!("2: addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) turns => _, options(nomem, nostack));
    }
}

#[cfg(target_arch = "riscv32")]
pub use mcycle::{since, start};
#[cfg(target_arch = "arm")]
pub use systick::{since, start};

#[cfg(target_arch = "arm")]
mod systick {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    const CONTROL: *mut u32 = 0xe000_e010_usize as _;
    const RELOAD: *mut u32 = 0xe000_e014_usize as _;
    const CURRENT: *mut u32 = 0xe000_e018_usize as _;
    const INTERRUPT_AND_RUN_ON_CORE_CLOCK: u32 = 0b111;

    /// How often the counter's 24 bits have run out since the start.
    static WRAPS: AtomicU32 = AtomicU32::new(0);

    // SAFETY: the runtime expects this symbol, with this signature.
    #[unsafe(export_name = "SysTick")]
    extern "C" fn count_wrap() {
        WRAPS.store(WRAPS.load(Relaxed) + 1, Relaxed);
    }

    #[inline(always)]
    pub fn start() -> u32 {
        // SAFETY: these are SysTick's registers on every Cortex-M, and nothing else uses them.
        unsafe {
            RELOAD.write_volatile(0x00ff_ffff);
            CONTROL.write_volatile(INTERRUPT_AND_RUN_ON_CORE_CLOCK);
            // A write clears it. It then reloads, and counts down.
            CURRENT.write_volatile(0);
            while CURRENT.read_volatile() == 0 {}
            WRAPS.store(0, Relaxed);
            CURRENT.read_volatile()
        }
    }

    #[inline(always)]
    pub fn since(start: u32) -> u32 {
        // SAFETY: as in `start`.
        let end = unsafe {
            let end = CURRENT.read_volatile();
            CONTROL.write_volatile(0);
            end
        };
        (WRAPS.load(Relaxed) << 24) + start - end
    }
}

#[cfg(target_arch = "riscv32")]
mod mcycle {
    #[inline(always)]
    pub fn start() -> u32 {
        let count;
        // SAFETY: it only reads a counter, and the program runs in machine mode.
        unsafe { core::arch::asm!("csrr {}, mcycle", out(reg) count, options(nostack)) };
        count
    }

    #[inline(always)]
    pub fn since(earlier: u32) -> u32 {
        start().wrapping_sub(earlier)
    }
}
