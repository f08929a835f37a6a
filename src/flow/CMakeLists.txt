segue_library(flow segue_base)
target_link_libraries(segue_flow PRIVATE tomlplusplus::tomlplusplus)
