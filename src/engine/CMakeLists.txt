segue_library(engine segue_flow)
