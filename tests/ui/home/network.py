"""A backend behind a line that a test can hold up or cut."""

from collections import defaultdict
from threading import Event

from innernet_tui.backend.parts import PARTS
from innernet_tui.errors import Busy, Unavailable
from tests.ui.driver import PATIENCE


class Network:
    """`trips` lists every call but the polling. A call named in `hold` waits for `release`."""

    def __init__(self, backend):
        self.backend = _Far(backend, self)
        self.trips = []
        self.down = False
        self.busy = False
        self._gates = defaultdict(Event)

    def hold(self, argument):
        self._gates[argument].clear()

    def release(self, argument):
        self._gates.pop(argument).set()

    def carry(self, name, call, arguments, options):
        if name != "revision":
            self.trips.append((name, *arguments[:1]))
        for key, gate in list(self._gates.items()):
            if key == name or key in arguments:
                assert gate.wait(PATIENCE)
        if self.down:
            raise Unavailable("The server is out of reach.")
        if self.busy and name != "revision":
            raise Busy("You have too many slow calls under way.")
        return call(*arguments, **options)


class _Far:
    is_local = False
    location = "https://memory.example"

    def __init__(self, near, network):
        self._near, self._network = near, network

    def __getattr__(self, name):
        value = getattr(self._near, name)
        if name in PARTS:
            return _Far(value, self._network)
        if name == "memory":
            return lambda slug: _Far(value(slug), self._network)
        if callable(value):
            return lambda *arguments, **options: self._network.carry(name, value, arguments, options)
        return value
