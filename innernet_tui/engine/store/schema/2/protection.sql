-- Finds the newest `protect` commit without reading the log. See `protection.py`.
CREATE INDEX commits_that_protect ON commits (chain_id, action, serial) WHERE action = 'protect';
