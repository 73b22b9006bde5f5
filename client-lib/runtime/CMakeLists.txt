# Bakes in a game: the part of libsward that needs no daemon.
add_library(sward-runtime STATIC footprint.c loading.c runtime.c)
target_link_libraries(sward-runtime PUBLIC sward-replica sward-bake sward-files)

# libsward has it, and libsward-runtime has it without the link, and so without any network library.
target_sources(sward PRIVATE $<TARGET_OBJECTS:sward-runtime>)
target_link_libraries(sward PRIVATE sward-bake sward-files)

add_library(sward-runtime-shared SHARED $<TARGET_OBJECTS:sward-runtime> $<TARGET_OBJECTS:sward-replica>)
target_include_directories(sward-runtime-shared PUBLIC ${public_headers})
target_link_libraries(sward-runtime-shared PRIVATE sward-bake sward-files)
set_target_properties(sward-runtime-shared PROPERTIES
    OUTPUT_NAME sward-runtime VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
