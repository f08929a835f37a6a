segue_library(usage segue_agent segue_store)
