# Grass as rigid instances. Its models are the renderer's forms, which need no graphics library.
add_library(sward-instances STATIC instances.c model.c ../render/forms.c ../render/simplify.c)
target_link_libraries(sward-instances PUBLIC sward-replica m)

# Like xxHash, cglm is headers alone, and a cross compiler must see it without the rest of the host's.
find_path(CGLM_PARENT cglm/cglm.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(COPY ${CGLM_PARENT}/cglm DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/headers)
target_include_directories(sward-instances SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers)
