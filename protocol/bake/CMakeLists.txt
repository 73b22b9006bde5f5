# A bake's binary files and its states, which need no library.
add_library(sward-payload STATIC
    bake_file.c estimate.c level_file.c level_reader.c payload.c payload_reader.c payload_records.c
    payload_writer.c plain.c verdict.c)
target_link_libraries(sward-payload PUBLIC sward-model)

# Its JSON files, and the bake as a whole.
add_library(sward-bake STATIC manifest.c metadata.c validation.c)
target_link_libraries(sward-bake PUBLIC sward-payload sward-document)
