# The libraries that others link to. Each is made of parts: static libraries that the project's own programs and
# tests use too, so that nothing is compiled twice.

set(public_headers
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client-lib/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/protocol/include>)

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

# Sets `archives` to the project's own that a target is made of, and `flags` to what links the system's. Another of
# the public libraries is left for the program to link.
function(sward_needs_of target)
    get_target_property(waiting ${target} LINK_LIBRARIES)
    while(waiting)
        list(POP_FRONT waiting item)
        if(item IN_LIST seen OR item MATCHES "^::@")
            continue()
        endif()
        list(APPEND seen ${item})
        if(item MATCHES "^PkgConfig::(.+)")
            list(APPEND needed_flags ${${CMAKE_MATCH_1}_LDFLAGS})
        elseif(item STREQUAL Threads::Threads)
            list(APPEND needed_flags -pthread)
        elseif(NOT TARGET ${item})
            list(APPEND needed_flags -l${item})
        else()
            get_target_property(type ${item} TYPE)
            get_property(further TARGET ${item} PROPERTY LINK_LIBRARIES)
            if(NOT type STREQUAL SHARED_LIBRARY)
                list(APPEND needed_archives ${item})
                list(APPEND waiting ${further})
            endif()
        endif()
    endwhile()
    set(archives ${needed_archives} PARENT_SCOPE)
    set(flags ${needed_flags} PARENT_SCOPE)
endfunction()

# Makes <shared>-static. It is one object in which only what the shared library exports is global, since names such as
# buffer_free would otherwise collide with a game's own.
function(sward_static_library shared name)
    sward_needs_of(${shared})
    get_target_property(objects ${shared} SOURCES)
    list(TRANSFORM archives REPLACE "(.+)" "$<TARGET_FILE:\\1>")
    set(whole ${PROJECT_BINARY_DIR}/static/${name}.o)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/static)
    add_custom_command(OUTPUT ${whole} DEPENDS ${shared}
        COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${whole} "${objects}" -Wl,--start-group ${archives} -Wl,--end-group
        COMMAND ${CMAKE_NM} --dynamic --defined-only --format=just-symbols $<TARGET_FILE:${shared}> > ${whole}.exports
        COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${whole}.exports $<$<NOT:$<CONFIG:Debug>>:--strip-debug> ${whole}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${shared}-static STATIC EXCLUDE_FROM_ALL ${whole})
    set_target_properties(${shared}-static PROPERTIES
        OUTPUT_NAME ${name} LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    target_include_directories(${shared}-static INTERFACE ${public_headers})
    target_link_libraries(${shared}-static INTERFACE ${flags})
endfunction()

# Gives a shared library and its static twin the names sward::<alias> and sward::<alias>-static, installed or not.
function(sward_public_library target name alias summary)
    if(NOT TARGET ${target})
        return()
    endif()
    add_library(sward::${alias} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias} OUTPUT_NAME ${name} SWARD_SUMMARY "${summary}")
    set(public_libraries ${public_libraries} ${target} PARENT_SCOPE)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
        sward_static_library(${target} ${name})
        add_library(sward::${alias}-static ALIAS ${target}-static)
        set_target_properties(${target}-static PROPERTIES EXPORT_NAME ${alias}-static)
    endif()
endfunction()

# sward_zip(<target> <file>...): packs sources of the current folder into share/<target>.zip.
function(sward_zip target)
    set(zip ${PROJECT_BINARY_DIR}/share/${target}.zip)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
    add_custom_command(OUTPUT ${zip} DEPENDS ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip ${ARGN} VERBATIM)
    add_custom_target(${target} ALL DEPENDS ${zip})
endfunction()
