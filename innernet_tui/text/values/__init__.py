"""Values that pages state, and whether two pages state the same one about the same thing. It takes no model.

| file | answers |
|---|---|
| `patterns` | Which amounts, dates, names and pieces of code does this text hold, however each is spelled? |
| `statements` | Which of them does a page state as true now, and about what? |
| `stated_changes` | Do these words say outright that something went from one value to another? |
| `replacements` | Which did an edit or a ledger replace, and by what? |
| `stance` | Is this one given as the rule today, and not as the past, an exception or a denial? |
| `subjects` | What is it about, and is that other one about something else? |
| `matching` | Does this other place still state a replaced one, about the same thing? |
| `fixes` | Is it sure that the new one belongs there, and how is it spelled there? |

A false warning costs more than a missed one, so each rule asks for more than equal values.
"""
