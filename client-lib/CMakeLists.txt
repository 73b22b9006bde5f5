# The insides of libsward, for the library itself and for the project's own programs and tests.
file(GLOB replica CONFIGURE_DEPENDS replica/*.c)
add_library(sward-replica STATIC ${replica})
target_include_directories(sward-replica PUBLIC . ${public_headers})
target_link_libraries(sward-replica PUBLIC sward-wire)

add_subdirectory(runtime)
add_subdirectory(instances)
set(offline_parts sward-replica sward-runtime sward-instances)

# libsward-runtime is libsward without the link, and so without any network library.
sward_shared_library(sward-runtime-shared sward-runtime ${offline_parts})

if(SWARD_NETWORK)
    find_package(Threads REQUIRED)
    sward_require(libcrypto libssl-dev)
    sward_require(libwebsockets libwebsockets-dev)
    add_library(sward-link STATIC link/address.c link/bell.c link/link.c link/mailbox.c link/websocket.c)
    target_link_libraries(sward-link
        PUBLIC sward-replica PRIVATE PkgConfig::libwebsockets PkgConfig::libcrypto Threads::Threads)
    sward_shared_library(sward sward ${offline_parts} sward-link)

    add_library(sward-arguments STATIC apps/arguments/arguments.c)
    target_include_directories(sward-arguments PUBLIC . ${public_headers})
    target_link_libraries(sward-arguments PUBLIC sward-model)

    add_subdirectory(download)
    add_subdirectory(apps/cli)
endif()

add_subdirectory(csharp)
add_subdirectory(apps/blender)
add_subdirectory(apps/examples)
if(SWARD_RENDER)
    add_subdirectory(render)
    add_subdirectory(apps/viewer)
endif()
