ALTER TABLE access_keys ADD COLUMN expires_at BIGINT;

-- The project that was written to. It is empty if the request's path named none, or the receipt is older than this.
ALTER TABLE receipts ADD COLUMN slug TEXT NOT NULL DEFAULT '';

-- Who gave whom a role in a room. `role` is empty for a removal.
CREATE TABLE role_changes (
    project_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    user_name TEXT NOT NULL,
    role TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, number)
) {clustered};
