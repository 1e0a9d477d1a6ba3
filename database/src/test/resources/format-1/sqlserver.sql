CREATE TABLE [orders] (
    [order_id] bigint NOT NULL,
    [note] nvarchar(20),
    PRIMARY KEY ([order_id])
);

CREATE TABLE [line] (
    [order_id] bigint NOT NULL,
    [line_no] int NOT NULL,
    [sku] nvarchar(20),
    PRIMARY KEY ([order_id], [line_no]),
    FOREIGN KEY ([order_id]) REFERENCES [orders] ([order_id])
);

CREATE TABLE [contact] (
    [order_id] bigint NOT NULL,
    [contact_id] int NOT NULL,
    [name] nvarchar(20),
    PRIMARY KEY ([contact_id]),
    FOREIGN KEY ([order_id]) REFERENCES [orders] ([order_id])
);

CREATE INDEX [contact_8479a856_idx] ON [contact] ([order_id]);
CREATE TABLE [address] (
    [contact_id] int NOT NULL,
    [kind] nvarchar(10) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [city] nvarchar(20),
    PRIMARY KEY ([contact_id], [kind]),
    FOREIGN KEY ([contact_id]) REFERENCES [contact] ([contact_id])
);

CREATE TABLE [xshred_documents] (
    [pipeline] nvarchar(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [source_key] nvarchar(348) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [format] smallint NOT NULL,
    [revision] bigint NOT NULL,
    [updated_at] datetimeoffset(6) NOT NULL,
    [status] nvarchar(10) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [seen_read_at] datetimeoffset(6),
    [seen_topic] nvarchar(max),
    [seen_partition] int,
    [seen_generation] int,
    [seen_offset] bigint,
    [seen_version_scheme] nvarchar(max),
    [seen_version] nvarchar(max),
    [own_name] nvarchar(max),
    [content_hash] nvarchar(max),
    [contract] nvarchar(max) NOT NULL,
    [skipped] int NOT NULL,
    [findings] int NOT NULL,
    [blocker_key] nvarchar(348) COLLATE Latin1_General_100_BIN2,
    [blocker_revision] bigint,
    [root_table] nvarchar(260) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [document_key] nvarchar(348) COLLATE Latin1_General_100_BIN2,
    [applied_read_at] datetimeoffset(6),
    [applied_topic] nvarchar(max),
    [applied_partition] int,
    [applied_generation] int,
    [applied_offset] bigint,
    [applied_version_scheme] nvarchar(max),
    [applied_version] nvarchar(max),
    [xml] varbinary(max),
    [xml_form] nvarchar(10) COLLATE Latin1_General_100_BIN2,
    [source] nvarchar(max),
    PRIMARY KEY ([pipeline], [source_key])
);

CREATE UNIQUE INDEX [xshred_documents_ec6439df_idx] ON [xshred_documents] ([root_table], [document_key]) WHERE [document_key] IS NOT NULL;
CREATE INDEX [xshred_documents_4874f837_idx] ON [xshred_documents] ([pipeline], [blocker_key]) WHERE [blocker_key] IS NOT NULL;
CREATE TABLE [xshred_findings] (
    [pipeline] nvarchar(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [source_key] nvarchar(348) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [ordinal] int NOT NULL,
    [code] nvarchar(max) NOT NULL,
    [table_name] nvarchar(max),
    [column_name] nvarchar(max),
    [path] nvarchar(max),
    [message] nvarchar(max) NOT NULL,
    [original_value] nvarchar(max),
    PRIMARY KEY ([pipeline], [source_key], [ordinal])
);

CREATE TABLE [xshred_offsets] (
    [pipeline] nvarchar(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [topic] nvarchar(249) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [partition_no] int NOT NULL,
    [format] smallint NOT NULL,
    [epoch] bigint NOT NULL,
    [generation] int NOT NULL,
    [next_offset] bigint NOT NULL,
    [last_offset] bigint,
    [last_record] nvarchar(max),
    PRIMARY KEY ([pipeline], [topic], [partition_no])
);

CREATE TABLE [xshred_marks] (
    [pipeline] nvarchar(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [source] nvarchar(348) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [format] smallint NOT NULL,
    [mark] nvarchar(max),
    [recorded_at] datetimeoffset(6) NOT NULL,
    PRIMARY KEY ([pipeline], [source])
);

CREATE TABLE [xshred_forgotten] (
    [pipeline] nvarchar(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [key_hash] nvarchar(36) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [format] smallint NOT NULL,
    [read_at] datetimeoffset(6) NOT NULL,
    PRIMARY KEY ([pipeline], [key_hash])
);

CREATE TABLE [xshred_tables] (
    [pipeline] nvarchar(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [table_name] nvarchar(260) COLLATE Latin1_General_100_BIN2 NOT NULL,
    [format] smallint NOT NULL,
    [root_table] nvarchar(260) COLLATE Latin1_General_100_BIN2 NOT NULL,
    PRIMARY KEY ([pipeline], [table_name])
);
