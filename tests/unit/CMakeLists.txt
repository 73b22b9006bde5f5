sward_require(cmocka libcmocka-dev)

add_library(sward-random-edits STATIC random_edits.c)
target_link_libraries(sward-random-edits PUBLIC sward-scenes)

add_library(sward-testing STATIC studio.c)
target_link_libraries(sward-testing PUBLIC sward-random-edits sward-link sward-runtime sward-server PkgConfig::cmocka
    PkgConfig::sqlite3 m)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    get_filename_component(subject ${source} NAME_WE)
    string(REPLACE test_ "" subject ${subject})
    add_executable(test-${subject} ${source})
    target_link_libraries(test-${subject} PRIVATE sward-testing)
    add_test(NAME ${subject} COMMAND test-${subject})
    set_tests_properties(${subject} PROPERTIES TIMEOUT 300)
endforeach()
set_tests_properties(live undo PROPERTIES LABELS threaded)

target_sources(test-faults PRIVATE faults.c)
target_link_options(test-faults PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_sources(test-atlas PRIVATE soups.c)
target_compile_definitions(test-runtime_painting PRIVATE SWARD_FROZEN="${PROJECT_SOURCE_DIR}/tests/frozen")
