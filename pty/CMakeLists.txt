segue_library(pty segue_base PkgConfig::vterm PkgConfig::utf8proc)
