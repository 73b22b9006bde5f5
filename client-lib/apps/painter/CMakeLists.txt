# The painter's core: the replica and the renderer in WebAssembly. deploy/build-painter builds it.
file(GLOB core CONFIGURE_DEPENDS core/*.c)
set(client ${PROJECT_SOURCE_DIR}/client-lib)
set(protocol ${PROJECT_SOURCE_DIR}/protocol)

if(NOT EMSCRIPTEN)
    # Only so that clang-tidy and editors know how to read it.
    add_library(painter-core OBJECT EXCLUDE_FROM_ALL ${core})
    target_link_libraries(painter-core PRIVATE sward-replica)
    return()
endif()

file(GLOB zstd ${SWARD_ZSTD_SOURCE}/lib/decompress/*.c)
list(APPEND zstd entropy_common.c error_private.c fse_decompress.c xxhash.c zstd_common.c)
list(TRANSFORM zstd PREPEND ${SWARD_ZSTD_SOURCE}/lib/common/ REGEX "^[^/]")
add_library(zstd-decoder STATIC ${zstd})
target_compile_options(zstd-decoder PRIVATE -w)
target_compile_definitions(zstd-decoder PRIVATE ZSTD_STRIP_ERROR_STRINGS ZSTD_TRACE=0 ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)
target_include_directories(zstd-decoder SYSTEM PUBLIC ${SWARD_ZSTD_SOURCE}/lib)

# Like xxHash, cglm is headers alone, and must be seen without the rest of the host's.
find_path(CGLM_PARENT cglm/cglm.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(COPY ${CGLM_PARENT}/cglm DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/headers)

file(GLOB libraries CONFIGURE_DEPENDS
    ${client}/replica/*.c ${client}/render/*.c ${client}/render/stomp/*.c ${protocol}/wire/*.c)
add_executable(core ${core} ${libraries} ${client}/apps/viewer/props.c
    ${protocol}/bake/bake_file.c ${protocol}/bake/level_file.c ${protocol}/bake/level_reader.c
    ${protocol}/bake/payload.c)
file(GLOB render_shaders CONFIGURE_DEPENDS ${client}/render/shaders/*.glsl)
sward_embed(core shader_files ${render_shaders})
file(GLOB tint_shaders CONFIGURE_DEPENDS core/*.glsl)
sward_embed(core tint_shaders ${tint_shaders})
target_include_directories(core PRIVATE ${client} ${client}/include)
target_include_directories(core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers)
target_compile_options(core PRIVATE -O2)
target_link_libraries(core PRIVATE sward-model zstd-decoder)
target_link_options(core PRIVATE -O2 --no-entry -sMODULARIZE=1 -sEXPORT_ES6=1 -sENVIRONMENT=web -sFILESYSTEM=0
    -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH=1 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
    -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=ccall,GL)
