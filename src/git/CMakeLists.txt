segue_library(git segue_base)
