-- What reviewers write beside the log. `threads.py` and `read_marks.py` describe the columns.

CREATE TABLE threads (
    project_id BIGINT NOT NULL,
    id BIGINT NOT NULL,
    branch {key} NOT NULL,
    lineage BIGINT,
    page TEXT,
    kind TEXT NOT NULL,
    side TEXT NOT NULL,
    version TEXT,
    quote TEXT,
    occurrence BIGINT NOT NULL,
    last_author TEXT NOT NULL,
    waits_for TEXT,
    resolved_by TEXT,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, id)
) {clustered};
CREATE INDEX threads_by_branch ON threads (project_id, branch, id);

CREATE TABLE comments (
    project_id BIGINT NOT NULL,
    thread BIGINT NOT NULL,
    number BIGINT NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    text TEXT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, thread, number)
) {clustered};

CREATE TABLE read_marks (
    project_id BIGINT NOT NULL,
    branch {key} NOT NULL,
    person {key} NOT NULL,
    lineage BIGINT NOT NULL,
    name TEXT NOT NULL,
    version TEXT,
    base TEXT,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, branch, person, lineage)
) {clustered};

CREATE TABLE caught_up (
    project_id BIGINT NOT NULL,
    person {key} NOT NULL,
    serial BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, person)
) {clustered};
