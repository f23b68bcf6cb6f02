//! Lengths and areas in the unit of a model's file.

use raypick::glam::Affine3;

#[derive(Clone, Copy)]
pub(crate) struct Unit {
    /// Empty if the file does not say.
    symbol: &'static str,
    in_world: f32,
}

impl Unit {
    /// From a file's word for it, and where the stage has put the model.
    pub(super) fn new(word: Option<&'static str>, transform: Affine3) -> Self {
        let symbol = match word.unwrap_or_default() {
            "micron" => "µm",
            "millimeter" => "mm",
            "centimeter" => "cm",
            "meter" => "m",
            "inch" => "in",
            "foot" => "ft",
            other => other,
        };
        Self { symbol, in_world: transform.matrix3.x_axis.length() }
    }

    pub(crate) fn length(self, in_world: f32) -> String {
        self.with_symbol(in_world / self.in_world, "")
    }

    pub(crate) fn area(self, in_world: f32) -> String {
        self.with_symbol(in_world / self.in_world.powi(2), "²")
    }

    fn with_symbol(self, value: f32, power: &str) -> String {
        let magnitude = if value > 0.0 { value.log10().floor() } else { 0.0 };
        let decimals = (3.0 - magnitude).clamp(0.0, 9.0) as usize;
        match self.symbol {
            "" => format!("{value:.decimals$}"),
            symbol => format!("{value:.decimals$} {symbol}{power}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use raypick::glam::Vec3;

    use super::*;

    #[test]
    fn figures_are_the_files_own_however_the_stage_scales_it() {
        let unit = Unit::new(Some("millimeter"), Affine3::from_scale(Vec3::splat(2.0)));
        assert_eq!([unit.length(25.0), unit.area(2.0)], ["12.50 mm", "0.5000 mm²"]);
        assert_eq!(Unit::new(None, Affine3::IDENTITY).length(0.0), "0.000");
    }
}
