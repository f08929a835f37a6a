segue-settings(5)

# NAME

segue-settings - Segue's settings, roles, routines and rules

# FOLDERS

Your own files are in _~/.config/segue/_. That is _$XDG_CONFIG_HOME/segue/_ or
_$SEGUE_HOME/config/_ where one of those variables is set.

A project's files are in its _.segue/_, and are meant to be committed. A project
is a git repository with its worktrees, or else a folder.

[[ _settings.toml_
:[ yours and the project's
|  _roles/NAME.toml_
:  yours and the project's
|  _routines/NAME.toml_, _flows/NAME.toml_
:  yours and the project's
|  _rules.md_
:  the project's

The project's override yours, and yours override those that are built in. A flow
reads them when it is planned, and later changes do not reach it.

# SETTINGS

*agent*, *role*, *model*, *effort*, *permissions*, *fallback*
	Defaults for every stage. See *segue-flow*(5).

*check*
	The command that *verify = true* runs, such as *"npm test"*. If a flow needs
	it and it is not set, Segue suggests one from the repository's files.

Only your own _settings.toml_ can have the rest.

*notify*
	A command to run when something needs you and you are not attached.

*prefix*
	The key before each of the workspace's keys. The default is *"C-Space"*.

*scrollback*
	Lines kept for each terminal, up to 1000000. The default is 10000.

*stall*
	A running stage with no sign of life for this long is flagged. The default
	is *"10m"*.

*verify_timeout*
	The longest that a check may run. The default is *"30m"*.

*retention*
	How long after a flow has ended its texts are deleted, as by *segue forget*,
	such as *"30d"*. By default they are kept.

*allow_full*
	If *true*, any flow that you run may have *permissions = "full"*.

*theme*
	*"auto"*, the default; *"dark"* or *"light"*.

*ascii*
	If *true*, the workspace is drawn with ASCII alone.

# ROLES

A role is a prompt and settings for an agent.

```
description = "Looks for security holes"
permissions = "read-only"
diff = true
prompt = "Follow each input from outside to where it is used."
```

*description*
	What the role is for.

*prompt*
	What the agent is told before its first instruction; up to 32 KiB.

*routes*
	The roles that it may hand work to, if the flow's *team* names them too.

*diff* = true
	Its stages are handed the changes that the flow has made.

*agent*, *model*, *effort*, *permissions*, *fallback*
	They override the flow's, and a stage's override them.

These are built in:

[[ *implementer*
:[ Changes the code, and proves that the change works
|  *reviewer*
:  Finds what is wrong with the flow's changes; read-only
|  *checker*
:  Runs the work to see whether it does what was asked
|  *analyst*
:  Answers a question or makes a plan; read-only

The implementer and the checker have *edit* permissions. Whether the agent then
asks before it runs a command is up to its own settings.

# ROUTINES

A routine is a flow that is run by name:

```
segue run fix-with-review --set task="Totals ignore the coupon"
```

A name is looked for in _flows/_, then in _routines/_, and last as a file. These
are built in, and each uses the project's *check*:

*fix-with-review* (*task*)
	Fixes a bug, has the fix reviewed, and acts on the review.

*test-first* (*task*)
	One agent writes failing tests. Once you approve them, another makes them
	pass.

*feature* (*task*)
	Plans a feature. Once you approve the plan, builds it, has it reviewed, and
	acts on the review.

*cross-review* (*target*, by default the branch's changes)
	Claude Code and Codex each review the code and judge the other's findings.
	Those that hold are mended.

*update-docs* (*target*, by default the documents for users)
	Finds where the docs and the code disagree, and mends the docs.

# RULES

Each bullet or paragraph of _.segue/rules.md_ is a rule, and headings are passed
over. Every agent of the project is told the rules after its role's prompt. The
file can be up to 32 KiB.

```
- Use pnpm, never npm.
- Do not edit files under generated/.
```

# WHAT A PROJECT CANNOT DO

Opening a cloned repository runs nothing of it. Its settings and roles cannot
give full permissions, nor send an instruction to a shell.

Running a file by its path is consent to the commands in it. Commands that a
project supplies behind a name are shown for you to confirm, on first use and
when they change. Those are its *check*; the commands in its flows and routines,
with their params' defaults; and those of any flow that these start.

# SEE ALSO

*segue*(1), *segue-flow*(5)
