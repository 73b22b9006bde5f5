add_library(sward-fuzz-targets STATIC bakes.c geometries.c heights.c masks.c messages.c wire.c)
target_link_libraries(sward-fuzz-targets PUBLIC sward-random-edits sward-runtime sward-bake sward-import)

add_executable(test-fuzz seeded.c)
target_link_libraries(test-fuzz PRIVATE sward-fuzz-targets)
add_test(NAME fuzz COMMAND test-fuzz)

if(SWARD_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(sward-fuzz libfuzzer.c)
    target_link_libraries(sward-fuzz PRIVATE sward-fuzz-targets)
    target_link_options(sward-fuzz PRIVATE -fsanitize=fuzzer)
endif()
