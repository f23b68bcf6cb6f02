# An application with newlib, on the emulated Cortex-M4F. .ci/c-interface builds and runs it.
cmake_minimum_required(VERSION 3.21)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(newlib LANGUAGES C)

set(RAYPICK_TARGET thumbv7em-none-eabihf)
add_subdirectory(../.. raypick)

set(root "${CMAKE_CURRENT_SOURCE_DIR}/../../../..")
set(board "${root}/demo/firmware/c")

function(add_program name library)
    add_executable(${name} ${ARGN} main.c "${board}/start.c")
    target_include_directories(${name} PRIVATE "${board}" ../../include)
    target_compile_options(${name} PRIVATE -Wall -Wextra -Werror)
    target_link_libraries(${name} PRIVATE ${library} m)
    target_link_options(${name} PRIVATE -nostartfiles
        "SHELL:-T \"${root}/benches/boards/support/memory/${RAYPICK_TARGET}.x\""
        "SHELL:-T \"${board}/link.ld\""
        "LINKER:--gc-sections,-z,noexecstack,--cref,-Map=${name}.map")
endfunction()

add_program(packaged raypick::raypick)

# To show that the checks can fail: the same program with the library as Cargo leaves it.
add_program(unpackaged "${RAYPICK_CARGO_DIR}/${RAYPICK_TARGET}/c-small/libraypick_c.a" EXCLUDE_FROM_ALL)
