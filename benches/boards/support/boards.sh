# The three boards, for scripts to source.

boards=(m4f m0 rv32)
board_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# For `cargo --config`: the linker flag and the emulators.
board_config=$board_dir/../../../demo/firmware/.cargo/config.toml

target_of() {
    case $1 in
    m4f) echo thumbv7em-none-eabihf ;;
    m0) echo thumbv6m-none-eabi ;;
    rv32) echo riscv32imac-unknown-none-elf ;;
    *) echo "unknown board '$1': choose from ${boards[*]}" >&2 && return 2 ;;
    esac
}

# The command that Cargo runs a board's programs with, for those that Cargo did not start.
emulator_of() {
    sed -n "/^\[target.$(target_of "$1")\]/,/^runner/s/^runner = \"\(.*\)\"/\1/p" "$board_config"
}

# enlarge_m0 FILE: writes the memory map of a micro:bit that holds every feature and most models, and
# prints the options that give its emulator as much.
enlarge_m0() {
    sed 's/256K/4M/; s/16K/64K/' "$board_dir/memory/thumbv6m-none-eabi.x" >"$1"
    echo "-global nrf51-soc.flash-size=$((4 << 20)) -global nrf51-soc.sram-size=$((64 << 10))"
}

# Checks for the emulators of these boards, and makes Cargo able to build for them.
prepare_boards() {
    local board targets=() emulator setting
    for board; do
        targets+=("$(target_of "$board")") || return
        [ "$board" = rv32 ] && emulator=qemu-system-riscv32 || emulator=qemu-system-arm
        if ! command -v "$emulator" >/dev/null; then
            echo "$emulator is missing. On Debian: apt-get install qemu-system-arm qemu-system-misc" >&2
            return 1
        fi
    done
    setting=$("$board_dir/../../../.ci/setup-targets.sh" "${targets[@]}") && eval "$setting"
}
