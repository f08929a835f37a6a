segue_library(base fmt::fmt nlohmann_json::nlohmann_json PkgConfig::pcre2 PkgConfig::utf8proc PkgConfig::sodium)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS SEGUE_VERSION="${PROJECT_VERSION}")

# The profiles, roles and routines that ship are built into the programs.
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/agents/* ${PROJECT_SOURCE_DIR}/roles/* ${PROJECT_SOURCE_DIR}/routines/*)
foreach(path IN LISTS shipped)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  string(APPEND entries "{\"${path}\", R\"shipped(${text})shipped\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(segue_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
