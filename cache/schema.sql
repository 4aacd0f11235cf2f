-- Format version 1. cache/README.md describes the key and the value.
CREATE TABLE IF NOT EXISTS boards (
    key      BLOB    NOT NULL PRIMARY KEY, -- the canonical board and its rule, in full
    checksum INTEGER NOT NULL,             -- of the key and the value together
    cost     INTEGER NOT NULL,             -- the work that the value took, for `cache trim`
    value    BLOB    NOT NULL              -- what is known of the board
);
PRAGMA application_id = 0x45585054; -- "EXPT"
PRAGMA user_version = 1;
