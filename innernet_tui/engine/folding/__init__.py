"""Turning captures into pages.

| file | does |
|---|---|
| `run` | Runs a fold: the rules in one commit, and then a model. |
| `parsed_capture`, `statements`, `phrases`, `vocabulary` | Read what a capture says. |
| `rules` | Proposes `edits` from that. |
| `apply_edits` | Decides which are safe, makes them and keeps the ledger. |
| `fact_lines`, `dated_lists`, `code` | Read and change a page's text. |
| `review_branch` | Holds the edits that wait for a person. |
| `model_fold`, `model_prompt` | Choose what a model is shown, and check its edits. |
| `endpoint`, `model_turn`, `agent_command` | Ask the model. |
"""
