package dev.xshred.spark;

import java.util.Properties;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The rows of contracts/credit-application.json. Each document is parsed once, for the mapped fields alone. */
public final class CreditApplicationJob {

    private static final String FIELDS = """
            _id bigint, _received string,
            request struct<_product: string, _amount: decimal(12,2), _termMonths: smallint>,
            decision struct<_status: string>,
            scores struct<score: array<struct<_model: string, _date: string, _VALUE: smallint>>>,
            applicants struct<applicant: array<struct<_role: string, name: string, born: string, email: string,
              addresses: struct<address: array<struct<
                _kind: string, _months: smallint, street: string, city: string, postcode: string>>>,
              employment: struct<job: array<struct<
                _since: string, _selfEmployed: boolean, employer: string, monthlyIncome: decimal(12,2)>>>>>>""";

    private static final String APPLICANTS = " FROM parsed LATERAL VIEW explode(applicants.applicant) AS a";

    private CreditApplicationJob() {}

    /** @param arguments the source's URL, the target's, and the source's last key */
    public static void main(String[] arguments) {
        int cores = Runtime.getRuntime().availableProcessors();
        SparkSession spark = SparkSession.builder()
                .master("local[" + cores + "]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "WARN")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.inMemoryColumnarStorage.compressed", false)
                .getOrCreate();
        Properties reading = new Properties();
        reading.setProperty("fetchsize", "200");
        Dataset<Row> parsed = spark.read()
                .jdbc(arguments[0], "documents", "id", 1, Long.parseLong(arguments[2]), cores, reading)
                .selectExpr("from_xml(body, '" + FIELDS + "', map('mode', 'FAILFAST')) AS document")
                .cache();
        parsed.select("document.*").createOrReplaceTempView("parsed");

        String target = arguments[1];
        write(spark, target, "application", """
                lower(decision._status) AS status, request._amount AS amount,
                CAST(map('AUTO', 1, 'CARD', 2, 'HOME', 3, 'PERSONAL', 4)[request._product] AS smallint) AS product,
                request._termMonths AS term_months, CAST(_received AS timestamp) AS received_at FROM parsed""");
        write(spark, target, "applicant", """
                a._role AS role, a.name, CAST(a.born AS date) AS born_on, a.email""" + APPLICANTS);
        write(spark, target, "address", """
                a._role AS role, d._kind AS kind, d.city, d.postcode, d.street, d._months AS months"""
                + APPLICANTS + " LATERAL VIEW explode(a.addresses.address) AS d");
        write(spark, target, "employment", """
                a._role AS role, CAST(n + 1 AS smallint) AS job_no, j.employer, j._selfEmployed AS self_employed,
                CAST(j._since AS date) AS started_on, j.monthlyIncome * 12 AS annual_income"""
                + APPLICANTS + " LATERAL VIEW posexplode(a.employment.job) AS n, j");
        write(spark, target, "score", """
                s._model AS model, s._VALUE AS points, CAST(s._date AS date) AS scored_on
                FROM parsed LATERAL VIEW explode(scores.score) AS s""");
        spark.stop();
    }

    private static void write(SparkSession spark, String url, String table, String rest) {
        Properties writing = new Properties();
        writing.setProperty("batchsize", "10000");
        writing.setProperty("reWriteBatchedInserts", "true");
        spark.sql("SELECT _id AS application_id, " + rest).write().mode("append").jdbc(url, table, writing);
    }
}
