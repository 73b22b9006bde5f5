add_library(sward-scenes STATIC scenes/scenes.c scenes/sectors.c)
target_include_directories(sward-scenes PUBLIC .)
target_link_libraries(sward-scenes PUBLIC sward-model)

add_executable(test-golden golden/golden.c)
target_link_libraries(test-golden PRIVATE sward-scenes)
if(EMSCRIPTEN)
    target_link_options(test-golden PRIVATE -sALLOW_MEMORY_GROWTH=1 -sEXIT_RUNTIME=1)
endif()
add_test(NAME golden COMMAND test-golden)

if(SWARD_PLACEMENT_ONLY OR NOT SWARD_DAEMON)
    return()
endif()

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(sward-bench ${bench_sources})
target_link_libraries(sward-bench PRIVATE sward-scenes sward-files sward-link sward-runtime PkgConfig::libcurl PkgConfig::libpng m)
sward_embed(sward-bench bench_scripts bench/distribute_points.py)
add_dependencies(sward-bench swardd sward-cli)

add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(render)
add_subdirectory(system)

if(NOT SWARD_SANITIZE AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/engines/CMakeLists.txt)
    add_subdirectory(engines)
endif()
