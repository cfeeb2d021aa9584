-- Counts the writes to a project's side tables, so that its revision changes with them. See `side_tables.py`.
ALTER TABLE projects ADD COLUMN side_writes BIGINT NOT NULL DEFAULT 0;
