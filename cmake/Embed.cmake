# sward_embed(<target> <name> <file>...) compiles files into a target, so that SQL and shaders stay in files
# of their own kind. It defines `const embedded_file <name>[]`; see protocol/base/embedded.h.

if(CMAKE_SCRIPT_MODE_FILE)
    set(source "#include \"base/embedded.h\"\n\nconst embedded_file ${NAME}[] = {\n")
    foreach(path IN LISTS FILES)
        get_filename_component(file_name ${path} NAME)
        file(READ ${path} hex HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
        string(APPEND source "    {\"${file_name}\", \"${escaped}\"},\n")
    endforeach()
    file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
    return()
endif()

function(sward_embed target name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]" OUTPUT_VARIABLE files)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUTPUT=${output} "-DFILES=${files}"
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/protocol)
endfunction()
