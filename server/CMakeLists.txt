sward_require(libuv libuv1-dev)
sward_require(libwebsockets libwebsockets-dev)
sward_require(sqlite3 libsqlite3-dev)

# All of the daemon that needs no socket.
add_library(sward-server STATIC
    loop/alarm.c loop/log.c loop/workers.c
    store/connection.c store/database.c store/store.c
    level/checkpoint.c level/live_level.c level/paging.c level/submissions.c
    bakery/bakery.c bakery/cache.c bakery/feed.c bakery/survey.c
    peers/mirror.c peers/peer.c peers/requests.c peers/sight.c
    imports/child.c imports/spool.c imports/transfer.c imports/upload.c
    commands/advice.c
    commands/bakes.c commands/call_arguments.c commands/call_import.c commands/commands.c commands/entities.c
    commands/levels.c commands/maps.c commands/overview.c commands/terrains.c
    demo.c rooms.c)
target_include_directories(sward-server PUBLIC .)
target_link_libraries(sward-server PUBLIC sward-document PkgConfig::libuv PRIVATE PkgConfig::sqlite3 m)

file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/migrations/*.sql)
sward_embed(sward-server migration_files ${migrations})
sward_embed(sward-server query_files store/queries.sql)

add_executable(swardd main.c options.c net/http.c net/listener.c net/routes.c net/websocket.c)
target_link_libraries(swardd PRIVATE sward-server PkgConfig::libwebsockets)

add_subdirectory(importer)
add_dependencies(swardd swardd-import)
