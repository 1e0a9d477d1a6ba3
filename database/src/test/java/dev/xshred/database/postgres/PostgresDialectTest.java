package dev.xshred.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.xshred.database.Fault;
import dev.xshred.database.dialect.Dialect;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresDialectTest {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    private final Dialect dialect = new PostgresDialect();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INSERT INTO t VALUES ('secret'), ('secret')          | BAD_DOCUMENT | constraint t_pkey
            SELECT CAST('secret' AS int)                         | BAD_DOCUMENT | 22P02
            DO $$ BEGIN RAISE EXCEPTION 'secret'; END $$         | BAD_DOCUMENT | trigger
            INSERT INTO missing VALUES ('secret')                | SETUP        | "missing" does not exist
            DO $$ BEGIN RAISE 'secret' USING ERRCODE = 'XX000'; END $$ | SETUP  | XX000
            DO $$ BEGIN RAISE 'secret' USING ERRCODE = '42501'; END $$ | SETUP  | 42501
            SELECT pg_terminate_backend(pg_backend_pid())        | PASSING      | 57P01
            """)
    void sortsAndDescribesErrorsWithoutTheirValues(String sql, Fault fault, String description) {
        database.execute("CREATE TABLE t (k text PRIMARY KEY)");
        SQLException error =
                (SQLException) catchThrowable(() -> database.execute(sql)).getCause();

        assertThat(dialect.classify(error)).isEqualTo(fault);
        assertThat(dialect.describe(error)).contains(description).doesNotContain("secret");
    }

    @Test
    void quotesAnyName() {
        String table = dialect.qualify(database.schema(), "Odd \"name\"; --");
        database.execute("CREATE TABLE " + table + " (k int)", "INSERT INTO " + table + " VALUES (1)");

        assertThat(database.query("SELECT k FROM " + table)).containsExactly("1");
    }
}
