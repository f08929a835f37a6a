segue_library(screen segue_protocol segue_keeper segue_pty PkgConfig::tinfo)
