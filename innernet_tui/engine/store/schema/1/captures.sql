-- Derived from the log's captures and folds, as each is appended.

-- `fold` is the serial of the commit that folded it, and NULL while it waits.
CREATE TABLE captures (
    project_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    identity {key} NOT NULL,
    sha {key} NOT NULL,
    unmerged INTEGER NOT NULL,
    fold BIGINT,
    outcome TEXT NOT NULL,
    PRIMARY KEY (project_id, number)
) {clustered};
CREATE UNIQUE INDEX captures_by_identity ON captures (project_id, identity);
CREATE INDEX captures_by_sha ON captures (project_id, sha);
CREATE INDEX captures_pending ON captures (project_id, fold, number) WHERE fold IS NULL;

CREATE TABLE repo_lines (
    project_id BIGINT PRIMARY KEY,
    branch TEXT NOT NULL,
    sha TEXT NOT NULL,
    subject TEXT NOT NULL
);

-- What a fold last heard of each keyed fact, and when that was true, so that older news cannot replace it.
CREATE TABLE facts (
    project_id BIGINT NOT NULL,
    topic {key} NOT NULL,
    page TEXT NOT NULL,
    value TEXT NOT NULL,
    earlier TEXT NOT NULL,
    since BIGINT NOT NULL,
    PRIMARY KEY (project_id, topic)
) {clustered};

-- Not part of the memory: a lock that outlasts a transaction while a model is asked, and why the last fold failed.
CREATE TABLE fold_turns (
    project_id BIGINT PRIMARY KEY,
    holder TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    failure TEXT NOT NULL
);
