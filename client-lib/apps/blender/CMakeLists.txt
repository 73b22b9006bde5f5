# The add-on, as the zip that Blender installs.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sward/*.py)
set(zip ${PROJECT_BINARY_DIR}/share/sward-blender.zip)
add_custom_command(
    OUTPUT ${zip}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/share
    COMMAND ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip ${modules}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${modules}
    VERBATIM)
add_custom_target(sward-blender ALL DEPENDS ${zip})
