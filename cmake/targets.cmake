# One folder is one target. Headers are included as "pty/grid.h" or "flow/plan.h".

# segue_library(NAME LIBRARY...): the folder's sources but main.cpp, as the static library segue_NAME.
function(segue_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(segue_${name} STATIC ${sources})
  target_include_directories(segue_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  target_link_libraries(segue_${name} PUBLIC ${ARGN})
endfunction()

# segue_program(NAME LIBRARY...): the folder's main.cpp, as the program NAME.
function(segue_program name)
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# segue_test(NAME LIBRARY...): the folder's sources, as the GoogleTest program NAME_test, run from the project's root.
function(segue_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
