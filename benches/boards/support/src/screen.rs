//! What stands in for a 320×240 display: the host's file `frame.ppm`.

use semihosting::fs::File;
use semihosting::io::Write;

/// One frame, as it is sent. Dropping it prints a hash of the pixels.
pub struct Screen {
    file: File,
    /// FNV-1a.
    hash: u32,
}

impl Screen {
    /// # Panics
    /// If the host cannot write the file.
    pub fn begin_frame() -> Self {
        let mut file = File::create(c"frame.ppm").expect("the host makes the file");
        file.write_all(b"P6 320 240 255\n").expect("the host writes the file");
        Self { file, hash: 0x811c_9dc5 }
    }

    /// Takes the next pixels, in RGB565.
    ///
    /// # Panics
    /// The same.
    pub fn write(&mut self, pixels: &[u16]) {
        for chunk in pixels.chunks(32) {
            let mut bytes = [[0; 3]; 32];
            for (rgb, &pixel) in bytes.iter_mut().zip(chunk) {
                self.hash = (self.hash ^ u32::from(pixel)).wrapping_mul(0x0100_0193);
                *rgb = [pixel >> 11 << 3, pixel >> 5 << 2, pixel << 3].map(|it| it as u8);
            }
            self.file
                .write_all(bytes[..chunk.len()].as_flattened())
                .expect("the host writes the file");
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        semihosting::println!("frame {}", self.hash);
    }
}
