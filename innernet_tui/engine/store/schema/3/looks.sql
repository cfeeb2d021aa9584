-- How far each person has looked at a branch. `read_marks.py` describes the columns.

CREATE TABLE looks (
    project_id BIGINT NOT NULL,
    branch {key} NOT NULL,
    person {key} NOT NULL,
    lineage BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (project_id, branch, person, lineage)
) {clustered};
