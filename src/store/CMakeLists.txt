segue_library(store segue_base PkgConfig::sqlite Threads::Threads)
