# What `cmake --install` installs. Each component is also a Debian package; see Packages.cmake.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(shared_files ${CMAKE_INSTALL_DATADIR}/sward)
set(generated ${PROJECT_BINARY_DIR}/installed)
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})

# --- Libraries ---

foreach(target IN LISTS public_libraries)
    get_target_property(name ${target} OUTPUT_NAME)
    get_target_property(summary ${target} SWARD_SUMMARY)
    set(component libraries)
    if(target STREQUAL sward-render)
        set(component renderer)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN)
    endif()
    set_target_properties(${target}-static PROPERTIES EXCLUDE_FROM_ALL OFF)
    install(TARGETS ${target} ${target}-static EXPORT sward
        LIBRARY COMPONENT ${component} NAMELINK_COMPONENT development
        ARCHIVE COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

    sward_needs_of(${target})
    list(JOIN flags " " flags)
    configure_file(cmake/library.pc.in ${generated}/${name}.pc @ONLY)
    install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
endforeach()

write_basic_package_version_file(${generated}/sward-config-version.cmake COMPATIBILITY SameMajorVersion)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
install(EXPORT sward FILE sward-config.cmake NAMESPACE sward:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sward)
install(FILES ${generated}/sward-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sward)
install(DIRECTORY client-lib/include/ protocol/include/ TYPE INCLUDE)
install(DIRECTORY client-lib/render/shaders client-lib/apps/examples DESTINATION ${shared_files}
    PATTERN CMakeLists.txt EXCLUDE)
foreach(binding IN ITEMS sward-blender sward-csharp)
    if(TARGET ${binding})
        install(FILES ${PROJECT_BINARY_DIR}/share/${binding}.zip DESTINATION ${shared_files} COMPONENT client)
    endif()
endforeach()

# --- Programs ---

find_program(SWARD_MANUALS_PYTHON python3 DOC "The Python that writes manual pages and shell completions")
if(NOT SWARD_MANUALS_PYTHON OR CMAKE_CROSSCOMPILING)
    message(STATUS "Manual pages and completions need python3 and a native build, so there will be none")
endif()

# The first target is the one that people type, and the others are those that it runs.
function(sward_install_program component name section)
    if(NOT TARGET ${ARGV3})
        return()
    endif()
    install(TARGETS ${ARGN} COMPONENT ${component})
    if(NOT SWARD_MANUALS_PYTHON OR CMAKE_CROSSCOMPILING)
        return()
    endif()

    # They wait for the viewers, which answer `sward render --help`.
    file(GLOB templates CONFIGURE_DEPENDS cmake/manuals/*.*)
    set(out ${generated}/${name})
    add_custom_command(OUTPUT ${out}/${name}.${section}.gz
        COMMAND ${SWARD_MANUALS_PYTHON} -B ${PROJECT_SOURCE_DIR}/cmake/manuals/generate.py $<TARGET_FILE:${ARGV3}>
                ${section} ${out}
        DEPENDS ${ARGN} ${viewers} ${templates} VERBATIM)
    add_custom_target(${name}-manuals ALL DEPENDS ${out}/${name}.${section}.gz)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ${component})
    install(DIRECTORY ${out}/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section} FILES_MATCHING PATTERN *.gz)
    install(FILES ${out}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${name})

    # Debian's zsh looks in one folder under /usr, and in another under /usr/local.
    foreach(folder IN ITEMS site-functions vendor-completions)
        install(FILES ${out}/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _${name})
    endforeach()
    install(FILES ${out}/completion.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d
        RENAME ${name}.fish)
endfunction()

sward_install_program(daemon swardd 8 swardd swardd-import)
if(SWARD_RENDER)
    set(viewers sward-render-program sward-view)
    set_target_properties(${viewers} PROPERTIES INSTALL_RPATH $ORIGIN/${libraries_from_programs})
    install(TARGETS ${viewers} COMPONENT viewer)
endif()
sward_install_program(client sward 1 sward-cli)

install(DIRECTORY docs/ TYPE DOC COMPONENT client)
if(SWARD_DAEMON)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME daemon)
    set(painter ${PROJECT_BINARY_DIR}/share/sward/painter)
    install(DIRECTORY ${painter} DESTINATION ${shared_files} OPTIONAL)
    install(CODE "if(NOT EXISTS \"${painter}\")
        message(WARNING \"The painter is left out, since deploy/build-painter has not built it\")
    endif()")
    install(DIRECTORY deploy/nginx DESTINATION ${shared_files}/deploy)
    install(FILES deploy/swardd.service DESTINATION lib/systemd/system)
endif()
