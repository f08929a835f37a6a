# libFuzzer targets, one for each NAME_fuzz.cpp. They need Clang, and a build folder of their own:
#
#   cmake --preset sanitize -B build/fuzz -DSEGUE_FUZZ=ON -DCMAKE_CXX_COMPILER=clang++-19 -DSEGUE_WERROR=OFF \
#         -DCMAKE_CXX_FLAGS="-O1 -fsanitize=fuzzer-no-link"
#   ninja -C build/fuzz terminal_fuzz
#   build/fuzz/terminal_fuzz -dict=tests/fuzz/terminal.dict -len_control=0 -max_len=1024 -max_total_time=900
option(SEGUE_FUZZ "Build the libFuzzer targets" OFF)
if(NOT SEGUE_FUZZ)
  return()
endif()

function(segue_fuzzer name)
  add_executable(${name}_fuzz ${name}_fuzz.cpp)
  target_link_libraries(${name}_fuzz PRIVATE ${ARGN})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endfunction()

segue_fuzzer(terminal segue_pty)
segue_fuzzer(decoder segue_screen)
