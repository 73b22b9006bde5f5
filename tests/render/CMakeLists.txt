if(NOT SWARD_RENDER OR SWARD_PLACEMENT_ONLY)
    return()
endif()
sward_require(cmocka libcmocka-dev)

add_library(sward-studio STATIC comparisons.c pictures.c studio.c yard.c)
target_link_libraries(sward-studio PUBLIC sward-renderer sward-replica sward-canvas sward-scenes PkgConfig::cmocka)

# Most of the time goes into compiling shaders, which nopt shortens.
foreach(subject IN ITEMS beat detail grass ground guest lights passes sectors stomping updates)
    add_executable(test-render-${subject} test_${subject}.c)
    target_link_libraries(test-render-${subject} PRIVATE sward-studio)
    add_test(NAME render-${subject} COMMAND test-render-${subject})
    set_tests_properties(render-${subject} PROPERTIES LABELS render TIMEOUT 120 ENVIRONMENT
        "LIBGL_ALWAYS_SOFTWARE=1;GALLIVM_PERF=nopt;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/mesa.supp")
endforeach()

# Counts what the library allocates, and not what the driver does.
target_link_options(test-render-updates PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

target_sources(sward-bench PRIVATE field.c)
target_compile_definitions(sward-bench PRIVATE SWARD_BENCH_DRAWS)
target_link_libraries(sward-bench PRIVATE sward-renderer sward-canvas)

sward_embed(test-render-guest engine_files engine.vert.glsl engine.frag.glsl)
