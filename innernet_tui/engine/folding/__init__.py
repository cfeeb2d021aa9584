"""Turning captures into pages.

| file | does |
|---|---|
| `local_captures`, `replay` | Keep captures in the log, and work them out from it again. |
| `own_captures` | Says which of them a held writer may mark. |
| `run`, `settings` | Run a fold: the rules in one commit, and then a model. |
| `parsed_capture`, `statements` | Read what a capture says. |
| `rules` | Proposes edits from that. |
| `apply_edits`, `page_text` | Decide which are safe, make them and keep the ledger. |
| `review_branch` | Holds the edits that wait for a person. |
| `model_fold` | Chooses what a model is asked, and checks its edits. |
| `endpoint`, `agent_command` | Ask the model. |
"""
