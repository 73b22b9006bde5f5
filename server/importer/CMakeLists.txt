sward_require(assimp libassimp-dev)
sward_require(libpng libpng-dev)
sward_require(libtiff-4 libtiff-dev)
sward_require(stb libstb-dev)

# Debian's tinyexr has no pkg-config file.
find_library(TINYEXR_LIBRARY tinyexr)
if(NOT TINYEXR_LIBRARY)
    message(FATAL_ERROR "tinyexr is missing: install libtinyexr-dev, or run deploy/install-packages")
endif()

add_subdirectory(atlas)

# Everything but the process itself, so that a fuzzer can call the readers.
add_library(sward-import STATIC
    control.c ground.c heights.c image.c map.c pack.c plane.c plant_mesh.c
    presets.c report.c request.c resample.c
    resize.c texture.c
    formats/ascii_grid.c formats/exr_file.c formats/formats.c formats/geotiff.c formats/jpeg_file.c
    formats/png_file.c formats/raw_file.c formats/tga_file.c formats/tiff_file.c
    meshes/carry.c meshes/facing.c meshes/flatten.c meshes/former.c meshes/materials.c meshes/mesh.c meshes/mesh_file.c
    meshes/nearest.c meshes/shelf.c)
target_include_directories(sward-import PUBLIC ..)
target_link_libraries(sward-import
    PUBLIC sward-atlas sward-document sward-files
    PRIVATE PkgConfig::assimp PkgConfig::libpng PkgConfig::libtiff-4 PkgConfig::stb ${TINYEXR_LIBRARY} m)

add_executable(swardd-import caps.c main.c)
target_link_libraries(swardd-import PRIVATE sward-import)
