# The boards' C compilers, for scripts to source.

# Sets the array `compiler` to a board's compiler and the flags for its processor.
find_compiler() {
    case $1 in
    m4f) compiler=(arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16) ;;
    m0) compiler=(arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb) ;;
    rv32) compiler=(riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32) ;;
    esac
    if ! command -v "${compiler[0]}" >/dev/null; then
        echo "${compiler[0]} is missing. On Debian: apt-get install gcc-${compiler[0]%-gcc}" >&2
        return 1
    fi
}
