sward_require(libpng libpng-dev)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sward-cli ${sources})
set_target_properties(sward-cli PROPERTIES OUTPUT_NAME sward)
target_link_libraries(sward-cli PRIVATE sward-arguments sward-download sward-link ${offline_parts} PkgConfig::libpng m)
