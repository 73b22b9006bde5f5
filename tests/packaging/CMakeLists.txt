# Only so that clang-tidy and editors know how to read it. The tests build it as a project of its own.
add_library(packaging-editor OBJECT EXCLUDE_FROM_ALL game/editor.c)
target_link_libraries(packaging-editor PRIVATE sward)

sward_python_test(packaging-fetch_content test_fetch_content.py COST 30)
sward_python_test(packaging-installed test_installed.py FIXTURES_REQUIRED painter)
sward_python_test(packaging-service test_service.py)
