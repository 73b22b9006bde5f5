# Bakes in a game: the part of libsward that needs no daemon.
add_library(sward-runtime STATIC footprint.c loading.c painting.c runtime.c saved_mask.c)
target_link_libraries(sward-runtime PUBLIC sward-replica sward-bake sward-files)
