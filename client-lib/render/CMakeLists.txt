sward_require(epoxy libepoxy-dev)
sward_require(cglm libcglm-dev)

# The insides of libsward-render, for the library itself and for tests, which bring a scene of their own.
add_library(sward-renderer OBJECT
    batches.c forms.c gpu.c grass.c ground.c guest.c images.c land.c lights.c maps.c meshes.c noise.c passes.c
    patches.c plants.c programs.c renderer.c roots.c runs.c shaders.c shapes.c simplify.c sun.c supple.c view.c volumes.c
    stomp/atlas.c stomp/contact.c stomp/press.c stomp/stomps.c)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
sward_embed(sward-renderer shader_files ${shaders})
target_include_directories(sward-renderer PUBLIC ${public_headers} PRIVATE ..)
target_include_directories(sward-renderer SYSTEM PRIVATE ${cglm_INCLUDE_DIRS})
target_link_libraries(sward-renderer PUBLIC PkgConfig::epoxy m)

add_library(sward-render SHARED $<TARGET_OBJECTS:sward-renderer>)
target_include_directories(sward-render PUBLIC ${public_headers})

# It needs no network library. A program links libsward or libsward-runtime beside it, and that one serves both.
target_link_libraries(sward-render PRIVATE sward-runtime-shared sward-model PkgConfig::epoxy m)
target_link_options(sward-render PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(sward-render PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
