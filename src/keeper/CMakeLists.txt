segue_library(keeper segue_base)
segue_program(segue-keeper segue_keeper)
