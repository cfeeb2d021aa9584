-- {id}, {bytes}, {key} and {clustered} are each database's own words: see `migrations.Dialect`.
-- A commit's `serial` counts from 1 within its project, across all chains. Times are UTC milliseconds.

CREATE TABLE projects (
    id {id},
    slug {key} NOT NULL UNIQUE,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    tagline TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    commits BIGINT NOT NULL DEFAULT 0,
    lineages BIGINT NOT NULL DEFAULT 0,
    handoffs BIGINT NOT NULL DEFAULT 0
);

-- Each text once, compressed against the text `base_id` if there is one.
CREATE TABLE contents (
    id {id},
    project_id BIGINT NOT NULL,
    version {bytes} NOT NULL,
    base_id BIGINT,
    depth INTEGER NOT NULL,
    data {bytes} NOT NULL
);
CREATE UNIQUE INDEX contents_by_version ON contents (project_id, version);

-- The log: commits, changes and pins. Rows are only ever added.
CREATE TABLE commits (
    project_id BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    chain_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    parent BIGINT,
    action TEXT NOT NULL,
    message TEXT NOT NULL,
    via TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    attachment {bytes},
    details TEXT,
    PRIMARY KEY (project_id, serial)
) {clustered};
CREATE UNIQUE INDEX commits_by_chain ON commits (chain_id, number);
CREATE INDEX commits_by_hash ON commits (project_id, hash);

-- A `slot` is a kind and a name's key. A `lineage` is a page's identity through renames.
-- No `version` means removed; then no `lineage` means that the page went on under another name.
-- The key starts with the project, not the chain, so that no planner can walk a whole chain to find one slot.
CREATE TABLE changes (
    project_id BIGINT NOT NULL,
    chain_id BIGINT NOT NULL,
    slot {key} NOT NULL,
    serial BIGINT NOT NULL,
    name TEXT NOT NULL,
    version {bytes},
    lineage BIGINT,
    PRIMARY KEY (project_id, serial, slot)
) {clustered};
CREATE INDEX changes_by_slot ON changes (chain_id, slot, serial);
CREATE INDEX changes_by_lineage ON changes (chain_id, lineage, serial);

-- From commit `serial` on, this slot's fork point on this branch is trunk as of `point`.
-- `earlier` is the point to fall back to if a resolution is overwritten blindly.
CREATE TABLE pins (
    chain_id BIGINT NOT NULL,
    slot {key} NOT NULL,
    serial BIGINT NOT NULL,
    project_id BIGINT NOT NULL,
    point BIGINT NOT NULL,
    earlier BIGINT,
    PRIMARY KEY (chain_id, slot, serial)
) {clustered};
CREATE INDEX pins_by_commit ON pins (project_id, serial);

-- Derived from the log: where each chain stands, and its newest change to each slot.
CREATE TABLE chains (
    id {id},
    project_id BIGINT NOT NULL,
    name {key} NOT NULL,
    status TEXT NOT NULL,
    status_serial BIGINT NOT NULL,
    fork BIGINT NOT NULL,
    first BIGINT NOT NULL,
    head BIGINT NOT NULL,
    head_hash {bytes} NOT NULL,
    length BIGINT NOT NULL,
    UNIQUE (project_id, name)
);
CREATE INDEX chains_by_status ON chains (project_id, status, first);
CREATE INDEX chains_by_fork ON chains (project_id, fork);

CREATE TABLE heads (
    chain_id BIGINT NOT NULL,
    slot {key} NOT NULL,
    serial BIGINT NOT NULL,
    name TEXT NOT NULL,
    version {bytes},
    lineage BIGINT,
    PRIMARY KEY (chain_id, slot)
) {clustered};

CREATE TABLE handoffs (
    id {id},
    project_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    scope {key} NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    head BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (project_id, number)
);
CREATE INDEX handoffs_by_scope ON handoffs (project_id, scope, number);
