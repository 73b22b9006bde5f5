# Only so that clang-tidy and editors know how to read it. The tests build it as a project of its own.
add_library(packaging-editor OBJECT EXCLUDE_FROM_ALL game/editor.c)
target_link_libraries(packaging-editor PRIVATE sward)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE test_ packaging- name ${name})
    add_test(NAME ${name} COMMAND ${SWARD_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT SWARD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
set_tests_properties(packaging-installed PROPERTIES FIXTURES_REQUIRED painter)
