"""A git repo's link to its memory.

A commit travels like this: `hook.sh` writes an event and starts a background job. `capture_queue` reads the event,
asks `new_commits` what is new, puts those captures in the outbox, and sends them. `init` sets all of this up.
"""
