"""The only code that uses private names of Textual and Rich. Each use says what it buys.

`tests/ui/test_textual_internals.py` fails if a library renames one, or if a private name is used anywhere else.
"""
