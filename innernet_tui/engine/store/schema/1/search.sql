-- The search index, derived from the log and brought up to date when it is next needed.

CREATE TABLE search_progress (
    project_id BIGINT PRIMARY KEY,
    commits BIGINT NOT NULL,
    handoffs BIGINT NOT NULL,
    trunk BIGINT NOT NULL,
    passages BIGINT NOT NULL
);

-- A stretch of a trunk page, by character offsets. The database's own text index knows it by `id`.
-- `terms` is what ranking reads, compressed. See `text.ranking`.
CREATE TABLE passages (
    id {id},
    project_id BIGINT NOT NULL,
    slot {key} NOT NULL,
    digest {bytes} NOT NULL,
    title TEXT NOT NULL,
    line BIGINT NOT NULL,
    start BIGINT NOT NULL,
    stop BIGINT NOT NULL,
    anchor TEXT NOT NULL,
    past INTEGER NOT NULL,
    terms {bytes} NOT NULL
);
CREATE INDEX passages_by_slot ON passages (project_id, slot);

-- Every ledger line that a trunk page had up to commit `upto`, newest first, as a JSON list of [date, line].
CREATE TABLE ledger_lines (
    project_id BIGINT NOT NULL,
    lineage BIGINT NOT NULL,
    upto BIGINT NOT NULL,
    lines TEXT NOT NULL,
    PRIMARY KEY (project_id, lineage)
);

-- The projects that match by meaning. Every passage had its vectors at commit `trunk`; `stamp` changes with any.
CREATE TABLE vector_progress (
    project_id BIGINT PRIMARY KEY,
    trunk BIGINT NOT NULL,
    stamp BIGINT NOT NULL
);

-- One vector for each piece of the passage with this `id`, end to end.
CREATE TABLE vectors (
    id {id},
    data {bytes} NOT NULL
);
