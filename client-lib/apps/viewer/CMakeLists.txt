sward_require(libpng libpng-dev)
sward_require(jansson libjansson-dev)
sward_require(glfw3 libglfw3-dev)
sward_require(stb libstb-dev)

add_library(sward-canvas STATIC canvas.c)
target_include_directories(sward-canvas PUBLIC ../..)
target_link_libraries(sward-canvas PUBLIC sward-model PRIVATE PkgConfig::epoxy PkgConfig::libpng)

add_library(sward-visit STATIC framing.c outcome.c props.c request.c sector_framing.c visit.c)
target_link_libraries(sward-visit PUBLIC sward-render sward sward-arguments PkgConfig::jansson m)

# The library has the name sward-render among targets, and this has it among files.
add_executable(sward-render-program render_main.c)
target_link_libraries(sward-render-program PRIVATE sward-visit sward-canvas)
set_target_properties(sward-render-program PROPERTIES OUTPUT_NAME sward-render)

add_executable(sward-view company.c overlay.c panel.c rig.c view_main.c window.c)
sward_embed(sward-view overlay_files overlay.vert.glsl overlay.frag.glsl)
target_link_libraries(sward-view PRIVATE sward-visit PkgConfig::epoxy PkgConfig::glfw3)
