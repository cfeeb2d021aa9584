"""The real Claude Code and Codex, driven by a scripted model. `make test` leaves this out: see `__main__`."""
