# How all of sward's C is compiled.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_DEFAULT_SOURCE _XOPEN_SOURCE=700 SWARD_VERSION="${PROJECT_VERSION}")
add_compile_options(
    -Wall -Wextra -Wconversion -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes -Wundef -Wvla
    $<$<C_COMPILER_ID:GNU>:-Wshadow=local>
    $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
    $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>
    # Blades must be the same bits everywhere, so a * b + c may not be fused. Without errno, a square
    # root is one instruction.
    -ffp-contract=off -fno-math-errno)

if(MINGW)
    add_compile_definitions(SWARD_EXPORTING __USE_MINGW_ANSI_STDIO=1)
    # GCC spills AVX registers as if Windows aligned the stack for them, which it does not.
    add_compile_options($<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
    # MinGW's isfinite and isnan hand every double to their float branch too.
    add_compile_options(-Wno-float-conversion)
endif()

if(SWARD_SANITIZE)
    add_compile_options(-fsanitize=${SWARD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -UNDEBUG)
    # A report needs only lines. The Debug build type has the rest, for a debugger.
    add_compile_options($<$<NOT:$<CONFIG:Debug>>:-g1>)
    add_link_options(-fsanitize=${SWARD_SANITIZE})
endif()

# Finds a library by its pkg-config name as PkgConfig::<name>, or says which Debian package has it.
function(sward_require name debian_package)
    if(NOT TARGET PkgConfig::${name})
        pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${name})
    endif()
    if(NOT TARGET PkgConfig::${name})
        message(FATAL_ERROR "${name} is missing: install ${debian_package}, or run deploy/install-packages")
    endif()
endfunction()
