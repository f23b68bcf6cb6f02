# Builds raypick with Cargo, as the library `raypick::raypick`:
#
#   set(RAYPICK_TARGET thumbv7em-none-eabihf)
#   set(RAYPICK_FEATURES compact)
#   add_subdirectory(raypick/core/c-api)
#   target_link_libraries(app PRIVATE raypick::raypick)
cmake_minimum_required(VERSION 3.21)
project(raypick LANGUAGES C)

set(RAYPICK_TARGET "" CACHE STRING "Rust's name for the target; this machine's if empty")
set(RAYPICK_FEATURES "" CACHE STRING "The features to build; the default ones if empty")
set(RAYPICK_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

if(NOT RAYPICK_TARGET)
    if(CMAKE_CROSSCOMPILING)
        message(FATAL_ERROR "Set RAYPICK_TARGET to Rust's name for the target, such as "
                            "thumbv7em-none-eabihf. docs/c-interface.md has a list.")
    endif()
    execute_process(COMMAND rustc --print host-tuple OUTPUT_VARIABLE RAYPICK_TARGET
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT RAYPICK_TARGET)
        message(FATAL_ERROR "rustc is missing: install Rust from https://rustup.rs")
    endif()
endif()

set(out "${CMAKE_CURRENT_BINARY_DIR}/package")
file(MAKE_DIRECTORY "${out}")
list(JOIN RAYPICK_FEATURES "," features)

# It runs in every build, since only Cargo knows what is out of date. Cargo cannot use make's jobs.
add_custom_target(raypick_package
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS
            "CARGO_TARGET_DIR=${RAYPICK_CARGO_DIR}" "RAYPICK_AR=${CMAKE_AR}"
            bash "${CMAKE_CURRENT_SOURCE_DIR}/package" "${RAYPICK_TARGET}" "${out}" ${features}
    BYPRODUCTS "${out}/libraypick.a" "${out}/raypick.h"
    COMMENT "Building raypick for ${RAYPICK_TARGET}"
    VERBATIM)

add_library(raypick STATIC IMPORTED GLOBAL)
set_target_properties(raypick PROPERTIES
    IMPORTED_LOCATION "${out}/libraypick.a"
    INTERFACE_INCLUDE_DIRECTORIES "${out}")
add_dependencies(raypick raypick_package)
add_library(raypick::raypick ALIAS raypick)
