-- Derived from the log. `pinned_pages.py` describes it.
ALTER TABLE heads ADD COLUMN pinned_size BIGINT;
CREATE INDEX heads_of_pinned_pages ON heads (chain_id, pinned_size) WHERE pinned_size IS NOT NULL;

-- `handoffs.py` describes the columns.
CREATE TABLE handoff_origins (
    project_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    git_branch TEXT NOT NULL,
    worktree TEXT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, number)
) {clustered};
