"""Twins: one random program, written in two ways that the language says are equal.

`generator` makes the program as a tree of `tree`'s nodes. `writer` and `declarations` spell it,
once in the plainest way and once in ways that they draw by lot. `trial` runs both."""
