package dev.xshred.engine.reading;

import static dev.xshred.engine.Shredding.contract;
import static dev.xshred.engine.Shredding.withColumn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContractReaderTest {
    private static final String ROOT_TABLE = "`t`:{`key`:`id`,`columns`:{`id`:{`from`:`@id`,`type`:`int`}}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            `form`:`a`,`type`:`text`                  | v: unknown key "form"; did you mean "from"?
            `type`:`text`                             | v: say where its value comes from
            `from`:`a`                                | v.type: is missing
            `from`:`a`,`expr`:`1`,`type`:`text`       | v: give only one of from and expr
            `from`:`a`,`type`:`varchar(5)`            | did you mean "text(5)"?
            `from`:`a`,`type`:`NVARCHAR(MAX)`         | did you mean "text"?
            `from`:`a`,`type`:`character varying (9)` | did you mean "text(9)"?
            `from`:`a`,`type`:`varchr(30)`            | did you mean "text(30)"?
            `from`:`a`,`type`:`numeric(9, 2)`         | did you mean "decimal(9,2)"?
            `from`:`a`,`type`:`decimal(9.2)`          | did you mean "decimal(9,2)"?
            `from`:`a`,`type`:`numeric`               | did you mean "decimal(p,s)"?
            `from`:`a`,`type`:`money`                 | did you mean "decimal(19,4)"?
            `from`:`a`,`type`:`datetime2(3)`          | did you mean "timestamp(3)"?
            `from`:`a`,`type`:`timestamp(3) with time zone` | did you mean "timestamptz(3)"?
            `from`:`a`,`type`:`varbinary(16)`         | did you mean "binary"?
            `from`:`a`,`type`:`geography`             | known here: bigint, binary
            `from`:`a`,`type`:`integer`               | did you mean "int"?
            `from`:`a`,`type`:`decimal`               | write decimal(p,s)
            `from`:`a`,`type`:`int(5)`                | int takes no length
            `from`:`a[`,`type`:`text`                 | v.from: at position 3: expected a name
            `from`:`p:a`,`type`:`text`                | the prefix p is not in "namespaces"
            `from`:`ancestor::a`,`type`:`text`        | the axis ancestor:: is not supported
            `from`:`@a + 1`,`type`:`int`              | compute values with "expr"
            `from`:`$kee`,`type`:`text`               | did you mean "key"?
            `from`:`@a`,`type`:`xml`                  | an xml column takes an element
            `from`:`a`,`type`:`int`,`lookup`:`code`   | did you mean "codes"?
            `from`:`a`,`type`:`date`,`lookup`:`codes` | the value 1 does not fit date
            `from`:`a`,`type`:`int`,`fallback`:1      | for absent values, give a "default"
            `from`:`a`,`type`:`int`,`default`:1.5     | v.default: the value 1.5 does not fit int
            `from`:`a`,`type`:`int`,`required`:`ja`   | v.required: must be true or false
            `from`:`a`,`type`:`int`,`on_invalid`:`x`  | must be one of reject, null
            `from`:`a`,`type`:`int`,`locale`:`German` | unknown locale German
            `from`:`a`,`type`:`int`,`formats`:`d`     | formats are for dates and times
            `from`:`a`,`type`:`date`,`formats`:`dd.mm.yyyy`          | it gives no whole date or time
            `from`:`a`,`type`:`date`,`formats`:`YYYY-MM-dd`          | it gives no whole date or time
            `from`:`a`,`type`:`timestamp`,`formats`:`d.M.yyyy hh:mm` | it gives no whole date or time
            `from`:`a`,`from`:`b`,`type`:`text`       | not valid JSON at line 1
            """)
    void aWrongColumnIsRefusedWithItsPlaceAndRemedy(String column, String message) {
        assertThatThrownBy(() -> withColumn(column))
                .isInstanceOf(ContractException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            `c`:{`key`:`id`}                            | exactly one table must be without a "parent", not [t, c]
            `c`:{`parent`:`tt`}                         | tables.c.parent: unknown table tt; did you mean "t"?
            `c`:{`parent`:`c`}                          | form a circle
            `T`:{`parent`:`t`}                          | the name T is taken
            `xshred_documents`:{`parent`:`t`}           | are the ledger's
            `c`:{`parent`:`t`}                          | tables.c.key: list the columns
            `c`:{`parent`:`t`,`key`:`idd`}              | idd is not a column; did you mean "id"?
            `c`:{`parent`:`t`,`parent_key`:[`a`,`b`]}   | give one name for each of [id]
            `c`:{`parent`:`t`,`key`:`id`,`rows`:`$key`} | must select elements or attributes
            `c`:{`parent`:`t`,`key`:`id`,`rows`:{`from`:`a`,`identity`:`1`}}            | say which element
            `c`:{`parent`:`t`,`key`:`id`,`columns`:{`ID`:{`from`:`.`,`type`:`int`}}}    | "parent_key" renames them
            `c`:{`parent`:`t`,`key`:`id`,`rows`:`c`,`recursive`:{}}                     | recursive.link: map each
            `c`:{`parent`:`t`,`key`:`id`,`templates`:[{`columns`:{`v`:`.`}}]}           | the table has no column v
            `c`:{`parent`:`t`,`key`:`id`,`choices`:{`a`:`$b`,`b`:`x`}}                  | $b is not a choice defined before
            """)
    void aWrongTableIsRefusedWithItsPlaceAndRemedy(String table, String message) {
        assertThatThrownBy(() -> contract("{`xshred`:1,`root`:`/r`,`tables`:{" + ROOT_TABLE + "," + table + "}}"))
                .isInstanceOf(ContractException.class)
                .hasMessageContaining(message);
    }

    @Test
    void oneRunReportsSeveralProblems() {
        assertThatThrownBy(() -> contract("{`xshred`:1,`root`:`/r`,`lokups`:{},`tables`:{`t`:{`key`:`a`,`columns`:{"
                        + "`a`:{`from`:`(`,`type`:`int`},`b`:{`from`:`b`,`type`:`money`}}}}}"))
                .isInstanceOfSatisfying(
                        ContractException.class,
                        refusal -> assertThat(refusal.problems()).hasSize(3));
    }

    @Test
    void anotherFormatIsRefused() {
        assertThatThrownBy(() -> contract("{`xshred`:2}")).hasMessageContaining("this release reads format 1, not 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileAsEditorsSaveItIsTheSameContract(String charset, @TempDir Path folder) throws IOException {
        String clean = "{`xshred`:1,`name`:`é`,`root`:`/r`,`tables`:{" + ROOT_TABLE + "}}";
        String saved = "\uFEFF// A remark\r\n" + clean.replace(",", " ,\r\n\t").replace("}}}", "},}}");
        Path file = Files.writeString(folder.resolve("c.json"), saved.replace('`', '"'), Charset.forName(charset));

        assertThat(Contracts.load(file.toString()).fingerprint())
                .isEqualTo(contract(clean).fingerprint())
                .isNotEqualTo(contract(clean.replace("int", "bigint")).fingerprint());
    }

    @Test
    void theFingerprintCoversEveryFileOfAnXsdWhereverItLies(@TempDir Path temporary) throws IOException {
        Path folder = Files.createDirectory(temporary.resolve("my schemas"));
        String start = "<schema xmlns='http://www.w3.org/2001/XMLSchema'>\n";
        Map<String, String> files = Map.of(
                "r.xsd",
                        start
                                + "<include schemaLocation='more parts/a.xsd'/><import namespace='u' schemaLocation='gone.xsd'/></schema>",
                "more parts/a.xsd", start + "<include schemaLocation='../b%2B.xsd'/></schema>",
                "b+.xsd", "<!DOCTYPE schema SYSTEM 'names.dtd'>" + start + "<element name='&root;'/></schema>",
                "names.dtd", "<!ENTITY root 'r'>\n");
        Files.createDirectory(folder.resolve("more parts"));
        for (var file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
        String json = """
        {"xshred":1,"root":"/r","xsd":"r.xsd","tables":{"t":{"key":"v","columns":{"v":{"from":"v","type":"int"}}}}}""";
        Path contract = Files.writeString(folder.resolve("c.json"), json);
        String first = Contracts.load(contract).fingerprint();

        for (var file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue() + "<!-- changed -->");
            assertThat(Contracts.load(contract).fingerprint()).as(file.getKey()).isNotEqualTo(first);
            Files.writeString(
                    folder.resolve(file.getKey()), "\uFEFF" + file.getValue().replace("\n", "\r\n"));
            assertThat(Contracts.load(contract).fingerprint()).as(file.getKey()).isEqualTo(first);
        }
        Path elsewhere = Files.writeString(temporary.resolve("c.json"), json.replace("r.xsd", "my schemas/r.xsd"));
        assertThat(Contracts.load(elsewhere).fingerprint()).isEqualTo(first);
    }

    @Test
    void aPipelinesFileIsCalledThatAndItsContractIsNamed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("p.json"), """
                {"xshred": 1, "contract": "sale.json", "source": {"mode": "full"}, "target": {"connection.url": "u"}}""");

        assertThatThrownBy(() -> Contracts.load(file))
                .hasMessage(file + ": this is a pipeline's file, not a contract. Its contract is "
                        + folder.resolve("sale.json"));
    }
}
