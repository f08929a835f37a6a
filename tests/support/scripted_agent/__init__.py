"""A program that behaves like a coding agent's TUI, does what its prompt's script says, and logs the truth.

    scripted-agent FOLDER [--status on] [--hook SEGUE] [--session-id ID | --resume ID] [--start SCRIPT] [--ANY VALUE]

A script is any number of `[verb]` or `[verb: argument]` in a prompt. The verbs are the `do_` methods in turn.py,
and these faults of the input box:

    drop-enter        the first Enter is lost          vanish            the paste is lost
    ignore-enter      only Ctrl-S submits              dialog-on-paste   a dialog opens in place of the echo
    placeholder       the paste is shown as a label    slow-read         the paste is read a little at a time
    freeze            it stops after the echo, until it gets SIGCONT

A fault of the input box, an error, a limit or a crash strikes once for each text, so that a second delivery works.

As in real agents, Enter picks a dialog's default, `!` and `/` start commands, `exit` quits, and Enter after `\\`,
`@name` or `:name` does not submit. A person answers dialogs with y or n, so any other key there is a stray.
"""
