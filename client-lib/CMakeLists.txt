sward_require(libcrypto libssl-dev)
sward_require(libwebsockets libwebsockets-dev)

set(public_headers ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/protocol/include)

# The insides of libsward, for the library itself and for the project's own programs and tests.
add_library(sward-replica STATIC
    replica/blades.c replica/greeting.c replica/outbox.c replica/painting.c replica/prediction.c
    replica/receiving.c replica/replica.c
    replica/requests.c replica/scene.c replica/scene_clearings.c replica/scene_looks.c replica/scene_queries.c
    replica/team.c)
target_include_directories(sward-replica PUBLIC . ${public_headers})
target_link_libraries(sward-replica PUBLIC sward-wire)

add_library(sward-link STATIC link/address.c link/bell.c link/link.c link/mailbox.c link/websocket.c)
target_link_libraries(sward-link PUBLIC sward-replica PRIVATE PkgConfig::libwebsockets PkgConfig::libcrypto Threads::Threads)

add_library(sward SHARED $<TARGET_OBJECTS:sward-replica> $<TARGET_OBJECTS:sward-link>)
target_include_directories(sward PUBLIC ${public_headers})
target_link_libraries(sward PRIVATE sward-wire PkgConfig::libwebsockets PkgConfig::libcrypto Threads::Threads)
set_target_properties(sward PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_subdirectory(download)
add_subdirectory(runtime)

add_library(sward-arguments STATIC apps/arguments/arguments.c)
target_include_directories(sward-arguments PUBLIC . ${public_headers})
target_link_libraries(sward-arguments PUBLIC sward-model)

add_subdirectory(apps/cli)
add_subdirectory(apps/examples)
if(SWARD_RENDER)
    add_subdirectory(render)
    add_subdirectory(apps/viewer)
endif()
