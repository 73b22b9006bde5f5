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

# Debian's own Python is the one that has Debian's modules. Only running the tests needs it.
set(SWARD_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs the tests")

# sward_python_test(<name> <script> [<property> <value>]...)
function(sward_python_test name script)
    get_filename_component(script ${script} ABSOLUTE)
    add_test(NAME ${name} COMMAND ${SWARD_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
    set(leaks suppressions=${PROJECT_SOURCE_DIR}/tests/render/mesa.supp:print_suppressions=0)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "SWARD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};LSAN_OPTIONS=${leaks}" ${ARGN})
endfunction()

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(sward-bench ${bench_sources})
target_link_libraries(sward-bench PRIVATE sward-atlas sward-scenes sward-files sward-link sward-runtime PkgConfig::libcurl PkgConfig::libpng m)
sward_embed(sward-bench bench_scripts bench/distribute_points.py)
add_dependencies(sward-bench swardd sward-cli)

add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(render)
add_subdirectory(system)
add_subdirectory(frozen)

# All that the tests with the label "threaded" run.
add_custom_target(threaded-tests)
add_dependencies(threaded-tests test-live test-undo swardd sward-cli crowd)

if(NOT SWARD_SANITIZE AND SWARD_RENDER)
    add_subdirectory(packaging)
endif()

if(NOT SWARD_SANITIZE)
    add_subdirectory(engines)
endif()
