sward_require(libpng libpng-dev)

add_executable(sward-cli
    bake_commands.c commands.c fetch.c folder.c help.c http.c inspect.c junit.c level_transfer.c live.c
    local_bake.c main.c map_export.c paint.c points_file.c printing.c progress.c request.c simple_commands.c
    validate.c watch.c)
file(GLOB team_sources CONFIGURE_DEPENDS team*.c)
target_sources(sward-cli PRIVATE ${team_sources})
set_target_properties(sward-cli PROPERTIES OUTPUT_NAME sward)
target_link_libraries(sward-cli PRIVATE sward-arguments sward-download sward-link PkgConfig::libpng m)
