segue_library(tui segue_screen segue_flow segue_cli)
segue_program(segue-tui segue_tui)
