CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    chat TEXT NOT NULL,
    place TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    session TEXT NOT NULL DEFAULT '',
    owner TEXT NOT NULL DEFAULT '',
    updated REAL NOT NULL
);
CREATE INDEX conversations_by_chat ON conversations (chat, updated);
CREATE INDEX conversations_by_owner ON conversations (owner, updated);

CREATE TABLE inbox (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    request TEXT NOT NULL,
    cancels INTEGER NOT NULL
);
CREATE INDEX inbox_by_conversation ON inbox (conversation);

CREATE TABLE outbox (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    outgoing TEXT NOT NULL
);
CREATE INDEX outbox_by_conversation ON outbox (conversation);

CREATE TABLE receipts (
    number INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    tag TEXT NOT NULL,
    posted TEXT NOT NULL
);
CREATE INDEX receipts_by_conversation ON receipts (conversation);

CREATE TABLE aliases (
    chat TEXT NOT NULL,
    alias TEXT NOT NULL,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    PRIMARY KEY (chat, alias)
) WITHOUT ROWID;
CREATE INDEX aliases_by_conversation ON aliases (conversation);

CREATE TABLE blobs (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    key TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (conversation, key)
);

CREATE TABLE chat_values (
    chat TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (chat, name)
) WITHOUT ROWID;

CREATE TABLE seen (key TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;

CREATE TABLE counted (
    counter TEXT NOT NULL,
    event TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (counter, event)
) WITHOUT ROWID;
