target_compile_definitions(sward-bench PRIVATE PAGE_FIGURES="${CMAKE_CURRENT_SOURCE_DIR}/figures.py")

# No sanitizer sees into WebAssembly, so only the optimised build tests the page.
if(SWARD_SANITIZE OR NOT SWARD_RENDER)
    return()
endif()

add_test(NAME painter-build COMMAND ${PROJECT_SOURCE_DIR}/deploy/build-painter ${PROJECT_BINARY_DIR})
set_tests_properties(painter-build PROPERTIES FIXTURES_SETUP painter TIMEOUT 900 RUN_SERIAL ON)

add_test(NAME painter COMMAND ${SWARD_PYTHON} -B -m pytest -q -p no:cacheprovider
    --basetemp ${CMAKE_CURRENT_BINARY_DIR}/files ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(painter PROPERTIES FIXTURES_REQUIRED painter TIMEOUT 900 COST 100
    ENVIRONMENT SWARD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
