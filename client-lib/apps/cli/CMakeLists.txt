sward_require(libcurl libcurl4-openssl-dev)
sward_require(libpng libpng-dev)

add_executable(sward-cli
    commands.c folder.c help.c http.c level_transfer.c live.c main.c map_export.c paint.c
    points_file.c printing.c progress.c request.c simple_commands.c watch.c)
file(GLOB team_sources CONFIGURE_DEPENDS team*.c)
target_sources(sward-cli PRIVATE ${team_sources})
set_target_properties(sward-cli PROPERTIES OUTPUT_NAME sward)
target_link_libraries(sward-cli PRIVATE sward-arguments sward-folders sward-link PkgConfig::libcurl PkgConfig::libpng m)
