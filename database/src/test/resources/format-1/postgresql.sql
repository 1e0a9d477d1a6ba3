CREATE TABLE "orders" (
    "order_id" bigint NOT NULL,
    "note" varchar(20),
    PRIMARY KEY ("order_id")
);

CREATE TABLE "line" (
    "order_id" bigint NOT NULL,
    "line_no" integer NOT NULL,
    "sku" varchar(20),
    PRIMARY KEY ("order_id", "line_no"),
    FOREIGN KEY ("order_id") REFERENCES "orders" ("order_id")
);

CREATE TABLE "contact" (
    "order_id" bigint NOT NULL,
    "contact_id" integer NOT NULL,
    "name" varchar(20),
    PRIMARY KEY ("contact_id"),
    FOREIGN KEY ("order_id") REFERENCES "orders" ("order_id")
);

CREATE INDEX "contact_8479a856_idx" ON "contact" ("order_id");
CREATE TABLE "address" (
    "contact_id" integer NOT NULL,
    "kind" varchar(10) NOT NULL,
    "city" varchar(20),
    PRIMARY KEY ("contact_id", "kind"),
    FOREIGN KEY ("contact_id") REFERENCES "contact" ("contact_id")
);

CREATE TABLE "xshred_documents" (
    "pipeline" varchar(100) COLLATE "C" NOT NULL,
    "source_key" varchar(348) COLLATE "C" NOT NULL,
    "format" smallint NOT NULL,
    "revision" bigint NOT NULL,
    "updated_at" timestamptz NOT NULL,
    "status" varchar(10) COLLATE "C" NOT NULL,
    "seen_read_at" timestamptz,
    "seen_topic" text,
    "seen_partition" integer,
    "seen_generation" integer,
    "seen_offset" bigint,
    "seen_version_scheme" text,
    "seen_version" text,
    "own_name" text,
    "content_hash" text,
    "contract" text NOT NULL,
    "skipped" integer NOT NULL,
    "findings" integer NOT NULL,
    "blocker_key" varchar(348) COLLATE "C",
    "blocker_revision" bigint,
    "root_table" varchar(260) COLLATE "C" NOT NULL,
    "document_key" varchar(348) COLLATE "C",
    "applied_read_at" timestamptz,
    "applied_topic" text,
    "applied_partition" integer,
    "applied_generation" integer,
    "applied_offset" bigint,
    "applied_version_scheme" text,
    "applied_version" text,
    "xml" bytea,
    "xml_form" varchar(10) COLLATE "C",
    "source" text,
    PRIMARY KEY ("pipeline", "source_key")
);

CREATE UNIQUE INDEX "xshred_documents_ec6439df_idx" ON "xshred_documents" ("root_table", "document_key") WHERE "document_key" IS NOT NULL;
CREATE INDEX "xshred_documents_4874f837_idx" ON "xshred_documents" ("pipeline", "blocker_key") WHERE "blocker_key" IS NOT NULL;
CREATE TABLE "xshred_findings" (
    "pipeline" varchar(100) COLLATE "C" NOT NULL,
    "source_key" varchar(348) COLLATE "C" NOT NULL,
    "ordinal" integer NOT NULL,
    "code" text NOT NULL,
    "table_name" text,
    "column_name" text,
    "path" text,
    "message" text NOT NULL,
    "original_value" text,
    PRIMARY KEY ("pipeline", "source_key", "ordinal")
);

CREATE TABLE "xshred_offsets" (
    "pipeline" varchar(100) COLLATE "C" NOT NULL,
    "topic" varchar(249) COLLATE "C" NOT NULL,
    "partition_no" integer NOT NULL,
    "format" smallint NOT NULL,
    "epoch" bigint NOT NULL,
    "generation" integer NOT NULL,
    "next_offset" bigint NOT NULL,
    "last_offset" bigint,
    "last_record" text,
    PRIMARY KEY ("pipeline", "topic", "partition_no")
);

CREATE TABLE "xshred_marks" (
    "pipeline" varchar(100) COLLATE "C" NOT NULL,
    "source" varchar(348) COLLATE "C" NOT NULL,
    "format" smallint NOT NULL,
    "mark" text,
    "recorded_at" timestamptz NOT NULL,
    PRIMARY KEY ("pipeline", "source")
);

CREATE TABLE "xshred_forgotten" (
    "pipeline" varchar(100) COLLATE "C" NOT NULL,
    "key_hash" varchar(36) COLLATE "C" NOT NULL,
    "format" smallint NOT NULL,
    "read_at" timestamptz NOT NULL,
    PRIMARY KEY ("pipeline", "key_hash")
);

CREATE TABLE "xshred_tables" (
    "pipeline" varchar(100) COLLATE "C" NOT NULL,
    "table_name" varchar(260) COLLATE "C" NOT NULL,
    "format" smallint NOT NULL,
    "root_table" varchar(260) COLLATE "C" NOT NULL,
    PRIMARY KEY ("pipeline", "table_name")
);
