segue-agent(5)

# NAME

segue-agent - how Segue starts an agent, types to it and knows when it is done

# DESCRIPTION

An agent is a TOML file, _agents/NAME.toml_ in your config folder. It replaces
a built-in profile of the same name: *claude*, *codex*, *gemini*, *opencode* or
*shell*. Profiles never come from a project.

A program that reports its state with OSC 7501 needs only *command*. Any other
needs rules for its screen:

```
command = ["my-agent"]

[screen]
ready = '^> '
working = 'esc to interrupt'
blocked = 'Allow this\\?'
```

Segue believes the best signal that it gets: the process's exit, OSC 7501,
hooks, the title, and then the screen. *segue explain* names the one in use.
Patterns are PCRE2, and *^* and *$* match at each line.

# TOP-LEVEL KEYS

*command*
	The program and its first arguments. Required.

*version*
	A command that prints the agent's version.

*reports_status*
	True if the agent speaks OSC 7501. Segue then takes it for ready only after
	its first report, or after 15 seconds with none.

*usage_limit*
	A pattern that tells a usage limit from other errors, by the message. The
	default knows "usage limit", "rate limit", "429" and the like.

# [screen]

*ready*, *working*, *blocked*
	Blocked wins over working, and working over ready. A prompt that has text
	after it and the cursor below it does not count as ready. Anchor *working*
	and *blocked* to something that a reply cannot hold, such as the frame of a
	dialog or the end of the screen (*\\z*). The first group of *blocked*, or
	else its line, is shown on the card.

*input*
	The input box, with what it holds as group 1. It counts only while the
	cursor is on a row of the match, and can stand in for *ready*. With it, Segue sees a draft
	on the screen; without it, Segue counts your keys. Dim text after the cursor
	is taken for a placeholder.

*cursor_shown*
	True if the agent shows the cursor whenever its input box takes keys.

*reply*
	The final reply, as group 1 of the last match in the turn's text. That text
	runs from the instruction's echo to the input box, and is itself the default.

*error*, *interrupted*
	Match the end of a turn's text if it ended so. Group 1 of *error* is the
	message. The defaults match a last line that begins with "API Error",
	"Error:", "Usage limit reached", "Interrupted" or "Cancelled".

*resumed*
	For an agent that takes input before it has loaded the conversation that it
	resumes. After a resume, nothing is typed until this matches the screen or
	its scrollback.

*settle*
	How long the agent must stay ready for a turn to count as ended, where it
	gives no OSC 7501 report. The default is "250ms".

# [title]

*ready*, *working*, *blocked*
	As for the screen, but on the terminal's title.

# [input]

*style*
	"paste" is one bracketed paste, and "lines" a paste for each line, joined by
	LF. Both wait until the agent has asked for bracketed pastes. "any", the
	default, pastes if it has asked, and otherwise types the text with spaces for
	its line ends and tabs. "script" is for the shell.

*gap*
	A wait between the paste's echo and Enter. The default is none.

*escapes*
	A list of *{ at = PATTERN, insert = TEXT }*. TEXT is put in wherever PATTERN
	matches the instruction. By default "Task: " goes before a leading *!*
	or */* and a lone *exit* or *quit*, and a space after a final backslash,
	*@word*, *:word* or *$word*.

# [launch]

A _setting_ is a list of arguments, or a table of environment variables. Where a
variable's old and new values are both JSON objects they are merged. A stage
that asks for a setting that the profile lacks is refused before the flow starts.

*arguments*, *environment*
	Given at each launch.

*new*, *resume*
	Settings for a new conversation and for an old one. They come right after
	*command*. If *new* uses *{{uuid}}*, that is the conversation's id; otherwise
	the id comes from a hook.

*model*, *effort*
	Settings, given where the stage has one.

*permissions.read-only*, *.ask*, *.edit*, *.full*
	Settings for each level.

*prompt*
	The setting for the role's prompt. Without it, the prompt goes before the
	first instruction.

*memory*, *writable_memory*
	Settings that let the agent into its role's memory folder. The second is
	given only at the levels *edit* and *full*. With or without them, the role's
	prompt names the folder, and so does *SEGUE_MEMORY*.

*report_note*
	Text that tells the agent of the report tool. It follows the role's prompt.
	Without *prompt*, it also follows an instruction that requires a report.

*files*
	A table of files to write into the terminal's scratch folder, by name.

*unset*
	Variables that the agent must not inherit. A final \* matches any ending.
	Those that name another terminal, such as TMUX, are always removed.

Texts can hold these placeholders:

[[ *{{segue}}*
:[ the path of the segue program
|  *{{hook}}*
:  a shell command that passes a hook on to Segue
|  *{{scratch}}*
:  the terminal's scratch folder
|  *{{uuid}}*, *{{nonce}}*
:  random, and new at each launch
|  *{{conversation}}*
:  the id to resume
|  *{{model}}*, *{{effort}}*, *{{prompt}}*
:  the stage's
|  *{{memory}}*
:  the role's memory folder

*{{name|shell}}* quotes the value for a shell, *{{name|json}}* makes it a JSON
or TOML string, and *{{name|escape}}* leaves out that string's quotes. In place
of a text, *{ include = "PATH" }* names a file that is built in under _agents/_.

# [hooks]

Have the agent run *segue hook* with a JSON object on its standard input. A
_field_ is a path into that object, such as "tool_input.questions.0.title".

*conversation*
	The field with the conversation's id. Hooks of another conversation, such as
	a child agent's, are ignored.

*model*
	The field with the model's name.

*events*
	A list of *{ when = { FIELD = PATTERN, ... }, means = MEANING, text = FIELD }*.
	The first counts whose patterns all match their whole field. A value that is
	not a string is matched as JSON.

[[ *Meaning*
:[ *The agent*
:[ *Text*
|  session
:  has begun a conversation; between turns it replaces the old
: 
|  prompt
:  has taken a prompt
: 
|  blocked, unblocked
:  has opened or closed a dialog
:  what it asks
|  question
:  has asked something and gone on
:  the question
|  background
:  has replied, but its work goes on
:  the reply
|  stop
:  has ended its turn well
:  the reply
|  failure
:  has ended it on an error
:  the message
|  interrupt
:  was stopped by the person
: 
|  end
:  is exiting
: 

# [usage]

Where the agent records what it has used. Without this table its usage is
unknown, and a flow with *max_tokens* or *max_cost* cannot use it. The
conversation's id, from *new* or from a hook, picks out the records.

*format*
	Whose form the records have: *claude*, *codex*, *gemini* or *opencode*.

*folder*
	Where they are, or a list of places. Each is absolute or starts with a
	variable, as in "$HOME/.claude/projects". The first counts whose variable is
	set in the agent's environment.

# [extras]

Files, by their path under your home folder, for an agent that takes no hooks
for one launch. Only an explicit command installs or removes them. They can use
*{{segue}}* and *{{hook}}*.

# SEE ALSO

*segue*(1), *segue-flow*(5)
