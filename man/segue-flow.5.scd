segue-flow(5)

# NAME

segue-flow - the TOML file that describes a flow

# DESCRIPTION

A flow is a list of stages. Each stage gives an instruction to an agent, or
commands to a shell. *segue lint* _FILE_ checks a flow, *segue plan* _FILE_
shows what it would do, and *segue run* _FILE_ runs it. A mistake is refused
before anything starts.

```
name = "Fix the coupon"
agent = "claude"

[params]
file = "src/coupon.js"

[[stage]]
id = "review"
role = "reviewer"
instruction = "Review {{file}} and list up to three findings."

[[stage]]
id = "fix"
agent = "codex"
instruction = "Fix the first of these: {{stages.review.output}}"
verify = "npm test"
approval = true

[[stage]]
run = "npm run build"
```

The file is UTF-8. It may have CRLF line ends and a byte order mark.

# THE FLOW

These keys stand above the first table.

*name*
	By default, the file's name without *.toml*.

*description*
	What the flow is for. Lists of routines show it.

*agent*, *role*, *model*, *effort*, *permissions*, *fallback*
	Defaults for the stages. See *AGENTS*.

*max_parallel*
	How many stages run at once. The default is 256.

*worktree* = true
	The whole flow works in a git worktree, and leaves your files alone until
	*segue finish*.

*setup*, *copy*, *repositories*
	For each new worktree: a command to run in it, files such as *.env* to copy
	into it, and other repositories that get a worktree beside it.

*team*, *max_handoffs*
	The roles that work can be handed to, and how many stages that can add. The
	default is 20.

*max_tokens*, *max_cost*
	Nothing more is delivered once the agents have used this many tokens, or
	this many US dollars. *segue budget* changes them.

*[params]*
	Values that *--set* _NAME_=_VALUE_ can change, each with its default: text,
	a number, a boolean or a date. A param whose default is *""* must be set.
	Names are made of letters, digits, *-* and *\_*.

*[on_close]*
	What happens when the flow closes: at its end, or when a stage with
	*closes = true* is done. *notify = true* sends a notification. *run* is a
	command. *flow* is a routine or a file, which starts with this flow's
	result as its *result* param. The command gets it as *SEGUE_RESULT*. The
	result is the output of the stage that closes the flow, or else of the last.
	A flow that fails does not close, and one whose close fails has failed.

# STAGES

Each *[[stage]]* has an *instruction* or a *run*.

*id*
	Letters, digits, *-*, *\_* and *.*; not *new*, and not starting with *-* or
	*.*. By default, the stage's position: *1*, *2* and so on. It stays the same
	when stages are moved.

*instruction*
	Text for an agent. The stage is done when the agent's turn ends well, and
	its output is the agent's final reply.

*run*
	Commands for a live bash, so *cd* and *export* carry over to the stages that
	continue its terminal. The first command or pipeline that fails, fails the
	stage. Its output is what the commands print.

## When it starts

*after*
	An id, or a list of ids, that must be done first. *[]* starts at once. By
	default, the stage above, with all that run alongside that one.

*alongside*
	An id. In place of the default *after*, the stage waits for the stages that
	that one waits for. With an *after* too, it waits for both.

*waits_for* = { *project* = _P_, *flow* = _F_, *stage* = _S_ }
	A stage in another project that must be done first. It holds back only this
	stage and those after it.

## Where it runs

*terminal*
	*"new"*, or the id of a stage whose terminal and conversation this one
	continues. It must wait for that stage, directly or through others. It takes
	that stage's agent, role, model, effort and permissions, and cannot give
	different ones. Stages that name the same terminal take turns.

	By default a stage continues the only stage that it waits for, if those five
	are the same and nothing else holds the terminal. Of several such stages,
	the first gets it. Otherwise a stage gets a new terminal.

*worktree* = true
	In git, the stage works in a worktree of its own, made from the flow's files
	as they are, and its changes are merged back when it is done. This is the
	default for each branch of an agent that can write.

*on_conflict*
	*"ask"*, the default, or *"agent"*: who mends a conflict in that merge.

## Fan-out

*for_each*
	A list, or *{ file = "F" }* for a file's lines, or *{ stage = "ID" }* for the
	list in an earlier stage's output. Each item gets a branch, named _ID_*.1*,
	_ID_*.2* and so on, with this stage's other keys and a terminal of its own.
	The stage itself is done when all its branches are, and its output is theirs.

*max_parallel*
	How many of its branches run at once. By default, the flow's *max_parallel*
	if that is given, or else 4 for an agent and 16 for commands.

## When it is done

*until*
	A PCRE2 pattern, best put in single quotes. The stage is done when its own
	output matches. A command may go on running, as a service that is stopped
	with the flow. A turn or a command that ends with no match is not done.

*verify*
	A command that must exit 0, or *true* for the project's *check* (see
	*segue-settings*(5)). It runs in the flow's folder, or the stage's worktree,
	and the flow's environment, with no terminal or input, and not in the
	stage's shell. It never runs while another agent of the flow writes there.

*retries*
	How often the end of a failed check's output goes back to the agent before
	the stage needs you. The default is 2. A *run* stage just fails.

*report* = true
	The agent must report that it is done, with the tool that Segue gives it.

*approval* = true
	Wait for you to approve the stage, return it with a note, or reject it.

*timeout*
	Such as *"90s"*, *"20m"* or *"1h30m"*. Time spent waiting for a person or
	for a usage limit does not count.

*returns_to*, *max_returns*
	The agent must give a verdict, which can return the work to that earlier
	stage, by default twice.

*verifier* = true
	The agent must score how complete the work is, and can propose more stages.

*closes* = true
	*[on_close]* happens when this stage is done.

# AGENTS

Each of these comes from the first to give it: the stage, its role, the flow,
the project's settings, your settings. A *run* stage takes none of them.

*agent*
	A profile's name, such as *claude* or *codex*. If none is named, Segue takes
	one that is installed.

*role*
	A prompt and settings for the agent. See *segue-settings*(5).

*model*, *effort*
	In the agent's own terms. Each applies only to the agent that its own level
	would choose, so your default model for one agent never reaches another.

*permissions*
	*read-only*, *ask*, *edit* or *full*. By default, the agent's own settings.
	*full* is refused unless it comes from your own settings, roles or routines,
	or your settings have *allow_full = true*.

*fallback*
	The agent that takes over at a usage limit.

# VALUES IN INSTRUCTIONS

*{{*_NAME_*}}*
	A param's value.

*{{item}}*
	In a stage with *for_each*, the branch's item.

*{{stages.*_ID_*.output}}*
	The output of a stage that this one waits for, directly or through others.
	It reaches the agent marked as quoted material, not as your words. So does
	the *result* of the flow before.

They are expanded once: braces within a value stay as they are. Other uses of
braces, such as *{{ a: 1 }}*, *{{.Name}}* and *${{ secrets.KEY }}*, are left
alone. To write what looks like a param, double the braces: *{{{{end}}}}* gives
*{{end}}*.

# VALUES IN COMMANDS

Nothing is expanded in a command, so that a value never becomes code. *run* and
*verify* get these variables:

*SEGUE_PARAM_NAME*
	A param's value.

*SEGUE_OUTPUT_ID*
	The path of a file that holds a stage's output. It is set for the stages
	that this one directly waits for, and for any earlier one whose variable the
	command names. A *verify* can name its own stage's.

*SEGUE_ITEM*
	A branch's item.

*SEGUE_OUTPUTS*
	The flow's private folder, which holds those files.

*SEGUE_FLOW*, *SEGUE_STAGE*
	The ids of the flow and of the stage.

*SEGUE_NOTE*
	Your note, if you returned the stage.

NAME and ID are in capitals, without accents, and with *\_* for *-* and *.*. Two
names that would give the same variable are refused.

# LIMITS

[[ A file
:[ 16 MiB
|  Stages, with their branches
:  10,000
|  Pairs of a stage and one that it waits for
:  1,000,000
|  An instruction or a command
:  256 KiB
|  An instruction with the outputs that it quotes
:  2 MiB
|  A stage's output, of which the end is kept
:  1 MiB
|  Params
:  256, of 100 KiB each
|  An id or a name
:  128 bytes
|  *retries*
:  100

# SEE ALSO

*segue*(1), *segue-settings*(5), *pcre2syntax*(3)
