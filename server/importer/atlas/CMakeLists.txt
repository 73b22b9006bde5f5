sward_require(stb libstb-dev)

# From triangles to a mesh's geometry. It reads no files, so the daemon and the tests may link it too.
add_library(sward-atlas STATIC arrange.c atlas.c body.c chart.c gather.c lay.c trim.c unwrap.c)
target_include_directories(sward-atlas PUBLIC ../..)
target_link_libraries(sward-atlas PUBLIC sward-model PRIVATE PkgConfig::stb m)
