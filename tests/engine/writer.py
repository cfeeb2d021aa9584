"""A process that writes until it is done or killed, and prints each commit once it is acknowledged."""

import sys

from innernet_tui.engine import open_engine
from innernet_tui.errors import AlreadyExists, StaleWrite
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit

PAGES_A_ROUND = 5


def count_up(memory):
    while True:
        counter = memory.pages.read("counter")
        try:
            return memory.pages.save([Edit("counter", str(int(counter.content) + 1), base=counter.version)]).commit
        except StaleWrite:
            continue


def main(store, name, rounds):
    backend = open_engine(store, Actor(name, "cli"))
    try:
        backend.create_project("atlas", edits=[Edit("counter", "0")])
    except AlreadyExists:
        assert backend.projects().total == 1
    memory = backend.memory("atlas")
    for number in range(int(rounds)):
        branch = memory.branches.fork(f"{name}-{number}").name
        edits = [Edit(f"{name}/{page}", f"round {number}\n" * 500) for page in range(PAGES_A_ROUND)]
        memory.pages.save(edits, branch=branch)
        print(memory.branches.merge(branch).commit, flush=True)
        print(count_up(memory), flush=True)
    backend.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
