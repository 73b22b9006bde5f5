# What both the daemon and its clients do with files.
add_library(sward-files STATIC folder_reader.c)
target_include_directories(sward-files PUBLIC ..)
target_link_libraries(sward-files PUBLIC sward-model)
if(WIN32)
    target_sources(sward-files PRIVATE open_file_windows.c)
    return()
endif()
target_sources(sward-files PRIVATE files.c open_file.c stage.c)

# Levels and bakes as folders.
add_library(sward-folders STATIC bake_folder.c level_folder.c)
target_link_libraries(sward-folders PUBLIC sward-files sward-bake)
