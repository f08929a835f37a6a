segue_library(mcp segue_protocol)
