# Whole programs to start from.
add_executable(example-load-bake load_bake.c)
target_link_libraries(example-load-bake PRIVATE sward-runtime-shared)

if(SWARD_NETWORK)
    add_executable(example-download-bake download_bake.c)
    target_link_libraries(example-download-bake PRIVATE sward-runtime-shared sward-download-shared)
endif()

if(SWARD_RENDER)
    sward_require(epoxy libepoxy-dev)
    sward_require(glfw3 libglfw3-dev)
    add_executable(example-ball ball/game.c ball/main.c ball/screen.c)
    target_link_libraries(example-ball PRIVATE sward-render sward-runtime-shared PkgConfig::epoxy PkgConfig::glfw3 m)
endif()
