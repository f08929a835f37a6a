segue(1)

# NAME

segue - run flows of coding agents, each in a terminal

# SYNOPSIS

*segue*

*segue* _COMMAND_ [_ARGUMENTS_]

# DESCRIPTION

Segue owns a terminal for each coding agent, knows when a stage of a flow is
done, and delivers the next instruction. With no command it opens the workspace
for the project that holds the current folder.

A server starts when it is first needed, and flows go on with no client
attached. A flow runs in the folder and the environment of the command that
started it.

_FLOW_ is an id such as *f3*, or a name, which means the latest flow of that
name. A word that starts with a dash goes after *--*.

# STATES

[[ *planned*
:[ It has not started.
|  *running*
:  It is under way, and shown as "in progress".
|  *needs_you*
:  It cannot go on without you, and says why.
|  *returned*
:  It is on its way back to its agent.
|  *done*
:  It is finished, or was skipped.
|  *rejected*, *failed*, *cancelled*
:  It has ended, and what waits for it does not start.

A flow is *needs_you* only when none of its stages can move without a person.
A done stage names its strongest evidence: *inferred* from the screen,
*reported* by the agent's signal or an exit status, *verified* by a check, or
*approved* by you.

# COMMANDS
@COMMANDS@

# EXIT STATUS

[[ 0
:[ Done
|  1
:  Failed, rejected or cancelled
|  2
:  Bad usage or bad input
|  3
:  Waiting for a person

# JSON

*segue status* _FLOW_ *--json* gives *id*, *name*, *state*, *reason*,
*spending* and *stages*. Each stage has *id*, *state*, *reason*, *evidence*,
*terminal*, *attempts* and *output*, among others. *run* and *wait* give the
same when they return. Times are milliseconds since 1970, and what is not known
is null. Later versions may add fields.

# ENVIRONMENT

*SEGUE_HOME*
	A folder for a private instance, with its own *config/*, *state/* and server.

*NO_COLOR*
	Turns colour off.

*SEGUE_TERMINAL*
	Set by Segue in each terminal, to its id.

# FILES

_$XDG_CONFIG_HOME/segue/_
	Your settings, agent profiles, roles and routines.

_$XDG_STATE_HOME/segue/_
	The store (_segue.db_), the socket and _server.log_.

_.segue/_
	A project's settings, flows, routines, roles and rules. Commit it.

# SEE ALSO

*segue-flow*(5), *segue-settings*(5), *segue-agent*(5)
