"""Values that pages state, and whether two pages state the same one about the same thing. It takes no model.

| file | answers |
|---|---|
| `patterns` | Which amounts, dates, names and pieces of code does this text hold, however each is spelled? |
| `statements` | Which of them does a page state as true now, and about what? |
| `replacements` | Which did an edit replace, and by what? |
| `matching` | Does this other place still state a replaced one? |
| `spelling` | How would that place write the new one? |

A false warning costs more than a missed one, so each rule asks for more than equal values.
"""
