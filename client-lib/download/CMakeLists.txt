# Bakes over HTTP: for `sward fetch`, and as libsward-download for games.
sward_require(libcurl libcurl4-openssl-dev)

add_library(sward-download STATIC assembly.c download.c fetch.c transfer.c)
target_include_directories(sward-download PUBLIC .. ${public_headers})
target_link_libraries(sward-download PUBLIC sward-folders PkgConfig::libcurl)

add_library(sward-download-shared SHARED $<TARGET_OBJECTS:sward-download>)
target_include_directories(sward-download-shared PUBLIC ${public_headers})
target_link_libraries(sward-download-shared PRIVATE sward-folders PkgConfig::libcurl)
set_target_properties(sward-download-shared PROPERTIES
    OUTPUT_NAME sward-download VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
