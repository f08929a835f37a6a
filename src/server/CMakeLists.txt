segue_library(server segue_protocol segue_engine segue_agent segue_audit segue_usage segue_git segue_keeper segue_pty PkgConfig::uv)
segue_program(segue-server segue_server)
