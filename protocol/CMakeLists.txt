# xxHash is used as a header alone. It gets a folder of its own, because a cross compiler must not see the
# rest of the host's headers.
find_file(XXHASH_HEADER xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/xxhash)
file(COPY_FILE ${XXHASH_HEADER} ${CMAKE_CURRENT_BINARY_DIR}/xxhash/xxhash.h ONLY_IF_DIFFERENT)

# From edits to blades. It links against nothing.
add_library(sward-model STATIC
    base/bytes.c base/error.c base/exact.c base/hash.c base/number.c base/table.c base/text.c
    model/attachment.c model/layout.c model/mesh.c model/plots.c model/sector.c model/world_map.c
    model/entity.c model/field.c model/fingerprint.c model/ground.c model/layer.c model/layer_samples.c model/level.c
    model/species.c model/surface.c model/terrain.c model/tile.c model/volume.c model/volume_index.c
    model/wash.c model/world.c
    edit/amendment.c edit/apply.c edit/brush.c edit/changes.c edit/describe.c edit/encode.c edit/entity_steps.c
    edit/layer_steps.c edit/marks.c edit/region.c edit/rehearsal.c edit/restoration.c edit/starter.c edit/stroke.c
    edit/meshes.c edit/sector_sweep.c edit/terrain_sweep.c
    placement/chunk.c placement/inputs.c placement/roots.c placement/triangles.c placement/placer.c)
target_include_directories(sward-model PUBLIC . include)
target_include_directories(sward-model SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/xxhash)

# The kernel's one source, at one width. placement/placer.c lists which widths each processor has.
function(sward_kernel lanes)
    add_library(sward-kernel-${lanes} OBJECT placement/kernel/kernel.c)
    target_include_directories(sward-kernel-${lanes} PRIVATE . include)
    target_compile_definitions(sward-kernel-${lanes} PRIVATE LANES=${lanes})
    target_compile_options(sward-kernel-${lanes} PRIVATE ${ARGN})
    target_sources(sward-model PRIVATE $<TARGET_OBJECTS:sward-kernel-${lanes}>)
endfunction()

sward_kernel(1)
sward_kernel(4 $<$<BOOL:${EMSCRIPTEN}>:-msimd128>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT EMSCRIPTEN)
    sward_kernel(8 -mavx2)
    sward_kernel(16 -mavx512f -mavx512dq -mavx512bw -mavx512vl)
    foreach(extension IN ITEMS avx2 avx512f)
        add_library(sward-hash-${extension} OBJECT base/hash_wide.c)
        target_include_directories(sward-hash-${extension} PRIVATE .)
        target_include_directories(sward-hash-${extension} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/xxhash)
        target_compile_definitions(sward-hash-${extension} PRIVATE HASH_WIDE=hash_${extension})
        target_compile_options(sward-hash-${extension} PRIVATE -m${extension})
        target_sources(sward-model PRIVATE $<TARGET_OBJECTS:sward-hash-${extension}>)
    endforeach()
endif()

if(SWARD_PLACEMENT_ONLY)
    return()
endif()

sward_require(libzstd libzstd-dev)
add_library(sward-wire STATIC wire/compression.c wire/holdings.c wire/message.c wire/patch.c wire/team.c
    document/tile_pack.c)
target_link_libraries(sward-wire PUBLIC sward-model PRIVATE PkgConfig::libzstd)

sward_require(jansson libjansson-dev)
add_library(sward-document STATIC document/entity_json.c document/json.c document/reading.c document/writing.c)
target_link_libraries(sward-document PUBLIC sward-wire PkgConfig::jansson)

add_subdirectory(bake)
