# The add-on, as the zip that Blender installs.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sward/*.py)
sward_zip(sward-blender ${modules})
