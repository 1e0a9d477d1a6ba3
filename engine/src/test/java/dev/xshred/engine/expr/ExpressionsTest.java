package dev.xshred.engine.expr;

import static dev.xshred.engine.Shredding.value;
import static dev.xshred.engine.Shredding.withColumn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is ours alone. What should equal PostgreSQL is compared with it in the database module. */
class ExpressionsTest {
    private static final String DOCUMENT = """
            <r n=' 10 ' e='' word='abc' day='2024-01-31' us='3/4/2024' at='2024-03-05T23:30:00-02:00' fine='1.005'>
              <l q='2'>1.5</l><l q='3'>10</l><l q='1'/>
            </r>""";

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            7 / 2                                  ; text         ; 3.5
            0.1 + 0.2                              ; text         ; 0.3
            1 / 3 * 3                              ; decimal(5,2) ; 1.00
            {@fine} * 1                            ; decimal(5,2) ; 1.01
            COALESCE({@none}, {@fine})             ; decimal(5,2) ; !too_precise
            {@n} / 0                               ; int          ; !invalid
            {@n} + {@e}                            ; int          ; null
            {@n} + {@word}                         ; int          ; !invalid
            {@n} + k                               ; int          ; 11
            {l} + 1                                ; int          ; !several_values
            {normalize-space(l)}                   ; text         ; !several_values
            {concat('a', substring-after(l, 'b'))} ; text         ; !several_values
            {local-name(l)}                        ; text         ; !several_values
            {not(contains(l, 'x')) or false()}     ; boolean      ; !several_values
            {count(l) > 1 and boolean(l)}          ; boolean      ; true
            {local-name(l[1])}                     ; text         ; l
            {@n} > '9'                             ; boolean      ; true
            {@n} = '010.0'                         ; boolean      ; true
            {@word} > '9'                          ; boolean      ; true
            {@word} > 9                            ; boolean      ; !invalid
            {@day} > '5 Jan 2024'                  ; boolean      ; true
            {@us} > '2024-01-01'                   ; boolean      ; !ambiguous
            '2024-01-01' > {@us}                   ; boolean      ; !ambiguous
            {@us} = 'n/a 1'                        ; boolean      ; false
            {@at} = TIMESTAMP '2024-03-06 01:30'   ; boolean      ; true
            {@e} IS EMPTY AND {@e} IS NOT NULL     ; boolean      ; true
            {@none} IS EMPTY                       ; boolean      ; true
            EXISTS({l[3]}) AND NOT EXISTS({l[4]})  ; boolean      ; true
            ' a' || {@n}                           ; text         ; " a10"
            DATEADD(month, 1, {@day})              ; text         ; 2024-02-29
            DATEADD(hour, -1.9, {@day})            ; text         ; 2024-01-30T22:06:00
            DATEADD(day, 1, {@at})                 ; timestamp    ; 2024-03-07T01:30:00
            DATEADD(year, 9000, {@day})            ; date         ; !out_of_range
            DATEDIFF(year, '2023-12-31', {@day})   ; int          ; 1
            DATEDIFF(day, {@day}, {@at})           ; int          ; 35
            DATE({@at})                            ; date         ; 2024-03-05
            CAST({@word} AS int)                   ; int          ; !invalid
            TRY_CAST({@word} AS int)               ; int          ; null
            CAST({@word} AS text(2))               ; text         ; ab
            LOOKUP('codes', LEFT({@word}, 1)) + 1  ; int          ; 2
            LOOKUP('codes', {@word})               ; int          ; !unknown_code
            LOOKUP('codes', {@word}, 0)            ; int          ; 0
            COUNT({l})                             ; int          ; 3
            COUNT({l}, NULLIF({.}, ''))            ; int          ; 2
            SUM({l})                               ; text         ; 11.5
            SUM({l}, {@q} * {.})                   ; text         ; 33.0
            SUM({none})                            ; text         ; null
            AVG({l/@q})                            ; int          ; 2
            MIN({l}) || ' ' || MAX({l})            ; text         ; 1.5 10
            STRING_AGG({l}, '+', {@q})             ; text         ; 2+3+1
            DIGITS('(01) 2') || NUMBER_IN('x -3')  ; text         ; 012-3
            POWER(10, 99999999)                    ; text         ; !out_of_range
            LPAD('a', 2000000000)                  ; text         ; !too_long
            """)
    void gives(String expression, String type, String expected) {
        assertThat(value("`expr`:`" + expression + "`,`type`:`" + type + "`", DOCUMENT))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            1 +                       ; at position 4: expected a value, found the end
            1 + @n                    ; at position 5: unexpected @
            {a[} + 1                  ; at position 4: expected a name
            'open                     ; at position 1: this quote is never closed
            RUOND(1)                  ; did you mean
            LEFT('a')                 ; LEFT does not take 1 arguments
            amount * 2                ; amount is not a column defined before this
            v + 1                     ; v is not a column defined before this
            CASE WHEN 1 THEN 2 END    ; at position 11: this gives a value where a condition is needed
            'a' + 1                   ; at position 5: + needs numbers
            DATEADD(days, 1, {@day})  ; at position 9: expected one of [year
            DATE '3/4/2024'           ; not a date with one meaning
            CAST(1 AS varchar)        ; unknown type varchar
            LOOKUP('code', 1)         ; unknown lookup code
            SUM(1)                    ; expected a path in braces
            1 < 2 < 3                 ; at position 7: expected an operator or the end
            """)
    void isRefusedOnLoading(String expression, String message) {
        assertThatThrownBy(() -> withColumn("`expr`:`" + expression + "`,`type`:`text`"))
                .hasMessageContaining("tables.t.columns.v.expr")
                .hasMessageContaining(message);
    }
}
