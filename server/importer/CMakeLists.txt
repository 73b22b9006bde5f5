sward_require(jansson libjansson-dev)
sward_require(libpng libpng-dev)

# Everything but the process itself, so that a fuzzer can call the readers.
add_library(sward-import STATIC
    control.c ground.c heights.c image.c map.c pack.c plane.c presets.c report.c request.c resample.c
    resize.c
    formats/formats.c formats/png_file.c)
target_include_directories(sward-import PUBLIC ..)
target_link_libraries(sward-import
    PUBLIC sward-wire PkgConfig::jansson
    PRIVATE PkgConfig::libpng m)

add_executable(swardd-import caps.c main.c)
target_link_libraries(swardd-import PRIVATE sward-import)
