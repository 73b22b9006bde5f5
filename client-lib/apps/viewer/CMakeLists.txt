sward_require(libpng libpng-dev)
sward_require(jansson libjansson-dev)

add_library(sward-canvas STATIC canvas.c)
target_include_directories(sward-canvas PUBLIC ../..)
target_link_libraries(sward-canvas PUBLIC sward-model PRIVATE PkgConfig::epoxy PkgConfig::libpng)

# The library has the name sward-render among targets, and this has it among files.
add_executable(sward-render-program framing.c main.c request.c visit.c)
target_link_libraries(sward-render-program
    PRIVATE sward-render sward-arguments sward-canvas PkgConfig::jansson m)
set_target_properties(sward-render-program PROPERTIES OUTPUT_NAME sward-render)
