"""Ballots among the statements, which show whether the passes keep threads together.

Threads vote together if they have come by the same calls and the same turns of each loop. A ballot
goes only to a log, so each thread can still be interpreted by itself."""

from collections import Counter
from dataclasses import replace

from .handles import Handles
from .model import UINT, Array
from .statements import THREAD, THREADS, Statement

LOGGED = 256  # ballots of one thread
BALLOTS = Array(UINT, THREADS * LOGGED)
# Vulkan leaves open whether threads with different selectors meet in one case.
IN_SWITCH = "switch"


def declare_vote(binding):
    return [
        f"[[vk::binding({binding})]] RWStructuredBuffer<uint> ballots;",
        "static uint votes = 0;",
        "void vote() {",
        "    uint present = WaveActiveBitOr(1u << thread);",
        f"    if (votes < {LOGGED}) ballots[thread * {LOGGED} + votes++] = present;",
        "}",
    ]


class Waves(Handles):
    def __init__(self, random, portable):
        super().__init__(random, portable)
        self.has_votes = False
        # While the program is interpreted:
        self.way = ()
        self.visits = Counter()
        self.votes = [[] for _ in range(THREADS)]  # the way to each

    def tracked(self, part, name=None):
        """A statement or a call that adds itself to the way, with how often it has run there."""
        if not self.has_votes:
            return part
        name = name or self.name("w")

        def run(frame):
            outer, visit = self.way, (THREAD.load(frame)[0], self.way, name)
            self.visits[visit] += 1
            self.way += (name, self.visits[visit])
            result = part.run(frame)
            self.way = outer
            return result

        return replace(part, run=run)

    def call_of(self, function, depth):
        call = super().call_of(function, depth)
        return call and self.tracked(call)

    def block(self, depth, *jumps):
        return self.tracked(super().block(depth, *jumps))

    def switch(self, depth):
        return self.tracked(super().switch(depth), IN_SWITCH)

    def statement(self, depth):
        if not self.has_votes or self.within.is_pure or self.chance(0.75):
            return super().statement(depth)
        return self.tracked(
            Statement(["vote();"], lambda frame: self.votes[THREAD.load(frame)[0]].append(self.way))
        )

    def ballots(self):
        """What the log must hold, with None for what may be anything."""
        present = Counter()
        for thread, ways in enumerate(self.votes):
            present.update(dict.fromkeys(ways, 1 << thread))
        logs = [[None if IN_SWITCH in way else present[way] for way in ways] for ways in self.votes]
        return [ballot for log in logs for ballot in (log + [None] * LOGGED)[:LOGGED]]
