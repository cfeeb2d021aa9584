-- The git branches that a memory follows. `git_sources.py` explains the three tables.
CREATE TABLE git_sources (
    project_id BIGINT NOT NULL,
    id {key} NOT NULL,
    branch TEXT NOT NULL,
    kind TEXT NOT NULL,
    prefix TEXT NOT NULL,
    root TEXT NOT NULL,
    remote TEXT NOT NULL,
    git_branch TEXT NOT NULL,
    tip TEXT NOT NULL,
    committed_at BIGINT NOT NULL,
    dropped TEXT NOT NULL,
    past TEXT NOT NULL,
    past_tip TEXT NOT NULL,
    past_branch TEXT NOT NULL,
    committers TEXT NOT NULL,
    commits_since BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, id)
) {clustered};

CREATE TABLE git_commits (
    project_id BIGINT NOT NULL,
    sha {key} NOT NULL,
    serial BIGINT NOT NULL,
    page BIGINT NOT NULL,
    message TEXT NOT NULL,
    is_made BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, sha, serial, page)
) {clustered};
CREATE INDEX git_commits_by_serial ON git_commits (project_id, serial);

CREATE TABLE checkout_files (
    project_id BIGINT NOT NULL,
    folder {key} NOT NULL,
    path {key} NOT NULL,
    page BIGINT NOT NULL,
    published TEXT,
    own TEXT,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, folder, path)
) {clustered};
CREATE INDEX checkout_files_by_page ON checkout_files (project_id, page);

-- Each sync asks which of git's files have not landed.
CREATE INDEX sent_files_with_a_why ON sent_files (project_id, folder) WHERE why <> '';
