-- Who gets into a server. A `user_key` is a user's name with its letter case and Unicode form folded.

CREATE TABLE access_keys (
    hash {bytes} PRIMARY KEY,
    id {key} NOT NULL UNIQUE,
    user_name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
) {clustered};

CREATE TABLE members (
    project_id BIGINT NOT NULL,
    user_key {key} NOT NULL,
    user_name TEXT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (project_id, user_key)
) {clustered};
CREATE INDEX members_by_user ON members (user_key, project_id);

-- The reply to a recent write, so that the same request, sent again, is answered and not applied.
CREATE TABLE receipts (
    id {id},
    token {bytes} NOT NULL UNIQUE,
    request {bytes} NOT NULL,
    created_at BIGINT NOT NULL,
    reply {bytes} NOT NULL
);
CREATE INDEX receipts_by_age ON receipts (created_at);
