# NAME.SECTION.scd becomes man/NAME.SECTION in the build folder.
find_program(SCDOC scdoc REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.scd)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM LAST_ONLY page)
  add_custom_command(OUTPUT ${page}
                     COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/add-commands $<TARGET_FILE:segue> < ${source} > ${page}.scd
                     COMMAND ${SCDOC} < ${page}.scd > ${page}
                     DEPENDS ${source} add-commands segue VERBATIM)
  list(APPEND pages ${page})
endforeach()
add_custom_target(man ALL DEPENDS ${pages})
