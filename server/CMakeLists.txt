sward_require(libuv libuv1-dev)
sward_require(libwebsockets libwebsockets-dev)
sward_require(libsodium libsodium-dev)
sward_require(libssl libssl-dev)
sward_require(libcrypto libssl-dev)
sward_require(sqlite3 libsqlite3-dev)

# All of the daemon that needs no socket.
file(GLOB parts CONFIGURE_DEPENDS access/*.c bakery/*.c bakes/*.c commands/*.c demo/*.c imports/*.c level/*.c
    loop/*.c peers/*.c store/*.c)
add_library(sward-server STATIC ${parts} rooms.c)
target_include_directories(sward-server PUBLIC .)
set_source_files_properties(bakes/packs.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE) # sync_file_range
target_link_libraries(sward-server PUBLIC sward-atlas sward-bake sward-document sward-files PkgConfig::libuv PRIVATE
    PkgConfig::libsodium PkgConfig::sqlite3 m)

file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/migrations/*.sql)
sward_embed(sward-server migration_files ${migrations})
file(GLOB bake_migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/migrations/bakes/*.sql)
sward_embed(sward-server bake_migration_files ${bake_migrations})
file(GLOB token_migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/migrations/tokens/*.sql)
sward_embed(sward-server token_migration_files ${token_migrations})
file(GLOB queries CONFIGURE_DEPENDS store/*.sql)
sward_embed(sward-server query_files ${queries})

file(GLOB program CONFIGURE_DEPENDS net/*.c upkeep/*.c)
add_executable(swardd main.c options.c ${program})
target_link_libraries(swardd PRIVATE sward-server PkgConfig::libwebsockets PkgConfig::libssl PkgConfig::libcrypto)

add_subdirectory(importer)
add_dependencies(swardd swardd-import)
