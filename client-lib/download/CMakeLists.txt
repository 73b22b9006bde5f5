# Bakes over HTTP: for `sward fetch`, and as libsward-download for games.
sward_require(libcurl libcurl4-openssl-dev)

add_library(sward-download STATIC assembly.c download.c fetch.c filling.c transfer.c)
target_include_directories(sward-download PUBLIC .. ${public_headers})
target_link_libraries(sward-download PUBLIC sward-folders PkgConfig::libcurl)

sward_shared_library(sward-download-shared sward-download sward-download)
target_link_options(sward-download-shared PRIVATE LINKER:--exclude-libs,ALL)
