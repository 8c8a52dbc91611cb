ALTER TABLE revisions ADD COLUMN commits TEXT;
ALTER TABLE revisions ADD COLUMN patch TEXT NOT NULL DEFAULT '';

CREATE INDEX revisions_head ON revisions (head);
CREATE INDEX revisions_patch ON revisions (patch);
