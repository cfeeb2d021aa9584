-- Derived from the log: which trunk pages mention what, as of commit `trunk`. See `engine/links/mentions.py`.
CREATE TABLE mention_progress (
    project_id BIGINT NOT NULL,
    subject {key} NOT NULL,
    trunk BIGINT NOT NULL,
    PRIMARY KEY (project_id, subject)
);

CREATE TABLE mentions (
    project_id BIGINT NOT NULL,
    subject {key} NOT NULL,
    term {key} NOT NULL,
    slot {key} NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (project_id, subject, term, slot)
) {clustered};
CREATE INDEX mentions_by_slot ON mentions (project_id, slot, subject);

-- The warnings that someone dismissed for good.
CREATE TABLE dismissals (
    project_id BIGINT NOT NULL,
    warning {key} NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, warning)
) {clustered};
