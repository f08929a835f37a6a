segue_library(protocol segue_base segue_keeper)
