# Only so that clang-tidy and editors know how to read it. test_windows.py builds it.
add_library(windows-client OBJECT EXCLUDE_FROM_ALL windows_client.c)
target_link_libraries(windows-client PRIVATE sward-runtime-shared)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE test_ engines- name ${name})
    sward_python_test(${name} ${script})
endforeach()
