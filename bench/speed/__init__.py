"""Segue beside its peers. docs/performance.md has the method and the figures.

main          the command line
measures      one module for each measure
multiplexers  Segue and each peer, behind one interface
table         figures, targets and the Markdown table
build         the release build
outer         the terminal that a client draws on
player        a program that prints files and knows when they have been taken in
texts         what it prints
usage         CPU time, memory and wake-ups of processes
"""
