# The libraries that others link to. Each is made of parts: static libraries that the project's own programs and
# tests use too, so that nothing is compiled twice.

# sward_shared_library(<target> <file name> <part>...)
function(sward_shared_library target name)
    list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
    add_library(${target} SHARED ${objects})
    target_include_directories(${target} PUBLIC ${public_headers})
    target_link_libraries(${target} PRIVATE ${ARGN})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    if(WIN32)
        set_target_properties(${target} PROPERTIES PREFIX "")
    endif()
endfunction()
