//! Measuring stack by painting it.

use core::arch::asm;

const PATTERN: u32 = 0xc5a3_96e1;
/// The most that can be measured, in bytes, if that much is free.
const PAINTED: usize = 12 << 10;

unsafe extern "C" {
    /// From the linker script: the end of the statics, towards which the stack grows.
    static __ebss: u32;
}

/// The free stack, filled with a pattern. Its methods call nothing, since a call would use it.
pub struct Paint {
    bottom: *mut u32,
    top: *mut u32,
}

impl Paint {
    #[inline(always)]
    pub fn below_this_frame() -> Self {
        let top: *mut u32;
        // SAFETY: it only reads the stack pointer.
        unsafe {
            #[cfg(target_arch = "arm")]
            asm!("mov {}, sp", out(reg) top, options(nomem));
            #[cfg(target_arch = "riscv32")]
            asm!("mv {}, sp", out(reg) top, options(nomem));
        }
        let bottom = top.wrapping_byte_sub(PAINTED).max((&raw const __ebss).cast_mut());
        let mut word = bottom;
        while word < top {
            // SAFETY: it is RAM between the statics and the stack pointer, and no interrupt is on.
            unsafe { word.write_volatile(PATTERN) };
            word = word.wrapping_add(1);
        }
        Self { bottom, top }
    }

    /// How many bytes down the pattern has been overwritten.
    #[inline(always)]
    pub fn depth_used(self) -> usize {
        let mut word = self.bottom;
        // SAFETY: these are the words that were painted.
        while word < self.top && unsafe { word.read_volatile() } == PATTERN {
            word = word.wrapping_add(1);
        }
        assert!(word > self.bottom, "a call used all of the painted stack");
        self.top.addr() - word.addr()
    }
}
