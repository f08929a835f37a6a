segue_library(protocol segue_base)
