segue_library(agent segue_flow segue_pty)
