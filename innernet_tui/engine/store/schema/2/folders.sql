-- Each file as a folder last sent it. See `sent_files.py`.
CREATE TABLE sent_files (
    project_id BIGINT NOT NULL,
    folder {key} NOT NULL,
    path {key} NOT NULL,
    branch {key} NOT NULL,
    purpose {key} NOT NULL,
    slot {key} NOT NULL,
    number BIGINT NOT NULL,
    sender TEXT NOT NULL,
    name TEXT NOT NULL,
    version TEXT,
    page BIGINT NOT NULL,
    point BIGINT NOT NULL,
    received BIGINT NOT NULL,
    waits_on TEXT,
    waiting TEXT,
    why TEXT NOT NULL,
    is_plain BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, folder, path, branch, purpose)
) {clustered};
CREATE INDEX sent_files_by_number ON sent_files (project_id, number);
CREATE INDEX sent_files_by_slot ON sent_files (project_id, slot);
CREATE INDEX sent_files_by_page ON sent_files (project_id, page);
CREATE INDEX sent_files_by_form ON sent_files (project_id, is_plain);

-- How far each folder's git history has been brought in.
CREATE TABLE git_tips (
    project_id BIGINT NOT NULL,
    folder {key} NOT NULL,
    branch {key} NOT NULL,
    prefix TEXT NOT NULL,
    sha TEXT NOT NULL,
    committed_at BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, folder, branch)
) {clustered};

-- Each send asks whether the project was ever redacted.
CREATE INDEX commits_that_redact ON commits (project_id, serial) WHERE action = 'redact';
