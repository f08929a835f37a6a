segue_library(cli segue_protocol CLI11::CLI11)
segue_program(segue segue_cli)

# Hooks and prompts run `segue` all the time, and loading the C++ library would be most of what it costs.
if(NOT SEGUE_SANITIZE)
  target_link_options(segue PRIVATE -static-libstdc++ -static-libgcc)
endif()
