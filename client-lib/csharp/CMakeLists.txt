# The binding is shipped as source, which Unity and Godot compile with a project's own.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cs *.asmdef)
sward_zip(sward-csharp ${sources})
