__segue_begin "$@"; builtin set --; builtin eval "{ __segue_arm; ${__segue_commands?}"$'\n\n}'
# Sourced for each stage, so that what the stage defines stays defined. The commands are one compound command: an
# error in an expansion then ends them all, and a syntax error runs none of them. All is on the first line, so that
# bash's line numbers are the stage's own.
