# What both the daemon and its clients do with files.
add_library(sward-files STATIC files.c)
target_include_directories(sward-files PUBLIC ..)
target_link_libraries(sward-files PUBLIC sward-model)
