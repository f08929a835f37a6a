segue_library(tool segue_cli segue_agent segue_audit segue_mcp)
segue_program(segue-tool segue_tool)
