# The Debian packages that `cpack` makes. What they link to is found by dpkg-shlibdeps; listed here is what they load or
# run, and each other.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "sward <root@localhost>" CACHE STRING "Who maintains the packages")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

macro(sward_package component name description)
    cmake_parse_arguments(package "" "DEPENDS;RECOMMENDS;SUGGESTS" "" ${ARGN})
    set(CPACK_DEBIAN_${component}_PACKAGE_NAME ${name})
    set(CPACK_DEBIAN_${component}_DESCRIPTION "${description}")
    foreach(relation IN ITEMS DEPENDS RECOMMENDS SUGGESTS)
        if(package_${relation})
            set(CPACK_DEBIAN_${component}_PACKAGE_${relation} "${package_${relation}}")
        endif()
    endforeach()
endmacro()

set(same "(= ${PROJECT_VERSION})")
set(libraries libsward${PROJECT_VERSION_MAJOR})
set(renderer libsward-render${PROJECT_VERSION_MAJOR})
set(development_needs "${libraries} ${same}")
if(SWARD_RENDER)
    string(APPEND development_needs ", ${renderer} ${same}")
endif()

sward_package(CLIENT sward "The command line, which paints, bakes, fetches and validates, and the manual."
    RECOMMENDS ca-certificates SUGGESTS "sward-viewer, ${libraries}")
sward_package(DAEMON sward-daemon "The daemon swardd, with the painter that it serves to browsers."
    DEPENDS "libsqlite3-0 (>= 3.38), libwebsockets-evlib-uv, passwd, procps" SUGGESTS "nginx, libnginx-mod-http-js")
sward_package(VIEWER sward-viewer "The programs behind \"sward render\" and \"sward view\"."
    DEPENDS "sward ${same}, ${libraries} ${same}, ${renderer} ${same}, libegl1, libgles2, libgl1-mesa-dri")
sward_package(LIBRARIES ${libraries} "The libraries that follow a live level, and that download and load bakes."
    RECOMMENDS ca-certificates)
sward_package(RENDERER ${renderer} "The library that draws grass with OpenGL ES 3." DEPENDS "${libraries} ${same}")
sward_package(DEVELOPMENT libsward-dev "Headers, static libraries, and files for CMake and pkg-config."
    DEPENDS "${development_needs}"
    SUGGESTS "libzstd-dev, libjansson-dev, libwebsockets-dev, libssl-dev, libcurl4-openssl-dev, libepoxy-dev")

file(GLOB CPACK_DEBIAN_DAEMON_PACKAGE_CONTROL_EXTRA deploy/debian/*)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
