-- What format 2 adds to schema.sql.
ALTER TABLE inbox ADD COLUMN at REAL NOT NULL DEFAULT 0;
UPDATE inbox SET at = CAST(strftime('%s') AS REAL);

CREATE INDEX seen_by_age ON seen (at);
CREATE INDEX conversations_by_age ON conversations (session = '', updated);

CREATE TABLE attempts (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    token TEXT NOT NULL,
    PRIMARY KEY (conversation, token)
) WITHOUT ROWID;

CREATE TABLE set_aside (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    failure TEXT NOT NULL
);
CREATE INDEX set_aside_by_conversation ON set_aside (conversation);

CREATE TABLE shared_values (
    space TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    expires REAL NOT NULL,
    PRIMARY KEY (space, key)
) WITHOUT ROWID;
CREATE INDEX shared_values_by_expiry ON shared_values (expires);

CREATE TABLE entries (
    list TEXT NOT NULL,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (list, number)
) WITHOUT ROWID;

CREATE TABLE cache (
    key TEXT PRIMARY KEY,
    expires REAL NOT NULL,
    size INTEGER NOT NULL,
    content BLOB NOT NULL
);
CREATE INDEX cache_by_expiry ON cache (expires, size);

CREATE TABLE cache_users (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    key TEXT NOT NULL REFERENCES cache ON DELETE CASCADE,
    PRIMARY KEY (conversation, key)
) WITHOUT ROWID;
CREATE INDEX cache_users_by_key ON cache_users (key);

CREATE TRIGGER cached_goes_with_its_user AFTER DELETE ON cache_users
BEGIN
    DELETE FROM cache WHERE key = old.key;
END;
