package dev.xshred.database.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.Fault;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlServerErrorsTest {
    @ParameterizedTest
    @CsvSource({
        "1205, 40001, PASSING, true",
        "0, 08S01, PASSING, true",
        "0, HY008, PASSING, true",
        "40613, S0001, PASSING, true",
        "3906, S0002, PASSING, true",
        "1204, S0004, PASSING, true",
        "13535, S0001, PASSING, true",
        "10060, S0001, PASSING, true",
        "997, S0001, PASSING, true",
        "2627, 23000, BAD_DOCUMENT, false",
        "245, S0001, BAD_DOCUMENT, false",
        "208, S0002, SETUP, false",
        "102, S0001, SETUP, false",
        "207, S0001, SETUP, false",
        "229, S0005, SETUP, true",
        "50000, S0001, BAD_DOCUMENT, false",
        "9402, S0001, BAD_DOCUMENT, false",
        "1946, S0001, BAD_DOCUMENT, false",
        "9002, S0001, SETUP, true",
        "4816, S0001, SETUP, true",
        "7139, S0001, SETUP, false",
        "0, , SETUP, false"
    })
    void sortsByNumberAndQuotesOnlyMessagesWithoutValues(int number, String state, Fault fault, boolean quoted) {
        SQLException error = new SQLException("the server's words", state, number);
        SQLException wrapped = new SQLException("a wrapper's words", error);

        for (SQLException thrown : new SQLException[] {error, wrapped}) {
            assertThat(SqlServerErrors.classify(thrown)).isEqualTo(fault);
            assertThat(SqlServerErrors.describe(thrown).contains("words")).isEqualTo(quoted);
        }
    }

    @Test
    void quotesAStatementOnlyWhereNoDocumentWasWritten() {
        SQLException error = new SQLException("Invalid column name 'secret'.", "S0001", 207);

        assertThat(SqlServerErrors.describe(error)).isEqualTo("a column does not exist (error 207)");
        assertThat(SqlServerErrors.describeSetup(error)).isEqualTo("Invalid column name 'secret'. (error 207)");
    }

    @Test
    void namesTheConstraintButNotTheValue() {
        SQLException error = new SQLException(
                "Violation of UNIQUE KEY constraint 'uq_ssn'. Cannot insert duplicate key in object 'dbo.contact'."
                        + " The duplicate key value is ('secret').",
                "23000",
                2627);

        assertThat(SqlServerErrors.describe(error))
                .isEqualTo("a unique key is violated, uq_ssn, dbo.contact (error 2627)");
    }

    @Test
    void blamesNoDocumentForATriggerThatLacksAPermission() {
        SQLException error = new SQLException("The transaction ended in the trigger.", "S0001", 3609);
        error.setNextException(new SQLException("The INSERT permission was denied", "S0005", 229));

        assertThat(SqlServerErrors.classify(error)).isEqualTo(Fault.SETUP);
        assertThat(SqlServerErrors.describe(error)).contains("permission");
    }

    @Test
    void aConnectionThatIsClosedIsAPassingFault() {
        assertThat(SqlServerErrors.classify(new SQLException("The connection is closed.")))
                .isEqualTo(Fault.PASSING);
    }
}
