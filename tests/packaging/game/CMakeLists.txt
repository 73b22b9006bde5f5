# Somebody else's project, which takes sward from a git URL or from where it is installed.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(FROM_GIT)
    include(FetchContent)
    FetchContent_Declare(sward GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(sward)
else()
    find_package(sward 0.1 REQUIRED)
endif()

add_executable(editor editor.c)
target_link_libraries(editor PRIVATE sward::sward)

add_executable(editor-static editor.c)
target_link_libraries(editor-static PRIVATE sward::sward-static)
