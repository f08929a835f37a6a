segue_library(agent segue_flow $<TARGET_NAME_IF_EXISTS:segue_pty>)
