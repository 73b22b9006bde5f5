# Whole programs to start from.
add_executable(example-load-bake load_bake.c)
target_link_libraries(example-load-bake PRIVATE sward-runtime-shared)

if(SWARD_NETWORK)
    add_executable(example-download-bake download_bake.c)
    target_link_libraries(example-download-bake PRIVATE sward-runtime-shared sward-download-shared)
endif()
