"""Values that pages state, and whether two pages state the same one about the same thing. It takes no model.

| file | answers |
|---|---|
| `patterns` | Which amounts, dates, names and pieces of code does this text hold, however each is spelled? |
| `statements` | Which of them does a page state as true now, and about what? |
| `stated_changes` | Do these words say outright that something went from one value to another? |
| `replacements` | Which did an edit or a ledger replace, and by what? |
| `matching` | Does this other place still state a replaced one, and how would it write the new one? |

A false warning costs more than a missed one, so each rule asks for more than equal values.
"""
