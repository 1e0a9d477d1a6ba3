-- The tables that trade.json fills, as a DBA might write them for PostgreSQL.
CREATE TABLE currency (
    currency_id smallint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    iso char(3) NOT NULL UNIQUE
);
INSERT INTO currency (iso) VALUES ('EUR'), ('GBP'), ('USD');

CREATE TABLE counterparty (
    counterparty_id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lei varchar(20) NOT NULL UNIQUE,
    name text NOT NULL
);

CREATE TABLE trade (
    trade_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    uti varchar(40) NOT NULL UNIQUE,
    traded_on date,
    counterparty_id int NOT NULL REFERENCES counterparty,
    broker_id int REFERENCES counterparty,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL
);

CREATE TABLE leg (
    leg_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    trade_id bigint NOT NULL REFERENCES trade,
    leg_ref varchar(10) NOT NULL,
    currency_id smallint REFERENCES currency,
    notional numeric(18,2),
    UNIQUE (trade_id, leg_ref)
);

CREATE TABLE payment (
    leg_id bigint NOT NULL REFERENCES leg,
    due_on date NOT NULL,
    amount numeric(18,2),
    PRIMARY KEY (leg_id, due_on)
);
