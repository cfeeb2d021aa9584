-- `senders.py` describes the columns.

CREATE TABLE senders (
    project_id BIGINT NOT NULL,
    thread BIGINT NOT NULL,
    number BIGINT NOT NULL,
    kind TEXT NOT NULL,
    edited_at BIGINT,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, thread, number)
) {clustered};

CREATE TABLE seen_handoffs (
    project_id BIGINT NOT NULL,
    person {key} NOT NULL,
    number BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, person)
) {clustered};
