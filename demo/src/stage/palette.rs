//! The colours of the built-in scene, as `0xRRGGBB`.

pub(super) const CORAL: u32 = 0xf2_6b_4a;
pub(super) const IVORY: u32 = 0xe9_e6_df;
pub(super) const SLATE: u32 = 0x55_5e_72;
pub(super) const STEEL: u32 = 0xb4_bd_cc;
pub(super) const GOLD: u32 = 0xf2_b8_44;
pub(super) const JADE: u32 = 0x35_c9_9a;
pub(super) const VIOLET: u32 = 0x94_7c_f2;
pub(super) const AZURE: u32 = 0x45_96_ec;
