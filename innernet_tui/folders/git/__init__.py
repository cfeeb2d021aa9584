"""A folder that is a git checkout. `docs/git.md` has the four rules, and `linked_checkout.py` applies them."""
