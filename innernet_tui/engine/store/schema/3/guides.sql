-- The guides of the repos that a memory follows. `guides.py` explains the table.
CREATE TABLE guides (
    project_id BIGINT NOT NULL,
    name {key} NOT NULL,
    source TEXT NOT NULL,
    path TEXT NOT NULL,
    version TEXT,
    number BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, name)
) {clustered};
CREATE INDEX guides_by_number ON guides (project_id, number);

-- The last change to the guides that the search index has read.
ALTER TABLE search_progress ADD COLUMN guides BIGINT NOT NULL DEFAULT 0;
