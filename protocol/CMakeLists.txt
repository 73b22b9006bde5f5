# xxHash is used as a header alone. It gets a folder of its own, because a cross compiler must not see the
# rest of the host's headers.
find_file(XXHASH_HEADER xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/xxhash)
file(COPY_FILE ${XXHASH_HEADER} ${CMAKE_CURRENT_BINARY_DIR}/xxhash/xxhash.h ONLY_IF_DIFFERENT)

# From edits to blades. It links against nothing.
add_library(sward-model STATIC
    base/bytes.c base/error.c base/exact.c base/hash.c base/table.c base/text.c
    model/layer.c model/layer_samples.c model/tile.c)
target_include_directories(sward-model PUBLIC . include)
target_include_directories(sward-model SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/xxhash)

if(SWARD_PLACEMENT_ONLY)
    return()
endif()

sward_require(libzstd libzstd-dev)
add_library(sward-wire STATIC wire/compression.c document/tile_pack.c)
target_link_libraries(sward-wire PUBLIC sward-model PRIVATE PkgConfig::libzstd)
