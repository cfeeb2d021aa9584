-- `refusals.py` describes the columns.

CREATE TABLE refusals (
    project_id BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    lineage BIGINT NOT NULL,
    branch {key} NOT NULL,
    page TEXT NOT NULL,
    kind TEXT NOT NULL,
    kept TEXT,
    proposed TEXT,
    threads TEXT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, serial, lineage)
) {clustered};
CREATE INDEX refusals_by_page ON refusals (project_id, page);

-- Finds the newest merges, and what was undone, without reading the log.
CREATE INDEX commits_that_merge ON commits (chain_id, action, serial) WHERE action = 'merge';
CREATE INDEX commits_that_undo ON commits (chain_id, action, serial) WHERE action = 'undo';
