"""What the end-to-end tests and the benchmarks share.

instance   a private Segue: scratch home, git project, commands and their JSON
flows      flow files from dictionaries
waiting    waiting for a condition
gate       holding a shell stage at a known point
faults     killing the server at an exact step, and filling its disk
processes  what /proc says of a process
tmux       an outer terminal for the workspace
screens    the same program in tmux and in Segue, cell by cell
recording  what a program drew, played to both
workspace  the workspace, worked by keys and the mouse
picture    a screen as a PNG
scripted   a scripted agent that logs what it received
mock       a model server for the real agent CLIs
offline    the real agent CLIs, in a sandbox with no network
"""
