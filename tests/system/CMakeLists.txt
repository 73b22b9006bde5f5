add_executable(crowd crowd.c)
target_link_libraries(crowd PRIVATE sward m)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE test_ system- name ${name})
    add_test(NAME ${name} COMMAND ${SWARD_PYTHON} -B -m pytest -q -p no:cacheprovider
        --basetemp ${CMAKE_CURRENT_BINARY_DIR}/${name} ${script})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
        "SWARD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/render/mesa.supp:print_suppressions=0")
endforeach()
set_tests_properties(system-bake_store system-convergence system-daemon system-storm system-websocket
    PROPERTIES LABELS threaded)
