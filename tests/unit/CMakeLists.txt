sward_require(cmocka libcmocka-dev)

add_library(sward-random-edits STATIC random_edits.c)
target_link_libraries(sward-random-edits PUBLIC sward-scenes)

foreach(subject IN ITEMS brush edits fingerprints layers live placement text volumes wire)
    add_executable(test-${subject} test_${subject}.c)
    target_link_libraries(test-${subject} PRIVATE sward-random-edits sward-link sward-server PkgConfig::cmocka m)
    add_test(NAME ${subject} COMMAND test-${subject})
    set_tests_properties(${subject} PROPERTIES TIMEOUT 300)
endforeach()
set_tests_properties(live PROPERTIES LABELS threaded)
