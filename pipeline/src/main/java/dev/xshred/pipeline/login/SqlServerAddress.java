package dev.xshred.pipeline.login;

import dev.xshred.pipeline.PipelineException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A SQL Server and a database as ODBC names them, which is how users of the Python extractor know them. */
public record SqlServerAddress(String server, String database) {
    private static final Pattern SERVER = Pattern.compile(
            "(?i)(?:tcp:)?(?<host>\\(local\\)|[\\p{L}\\d._-]+)(?:\\\\(?<instance>[\\p{L}\\d_$#-]+))?(?:\\s*[,:]\\s*(?<port>\\d{1,5}))?");

    public String url() {
        Matcher parts = SERVER.matcher(server.strip());
        if (!parts.matches()) {
            throw new PipelineException(
                    "--server takes HOST, HOST,PORT or HOST\\INSTANCE. For anything else, give --target a JDBC URL.");
        }
        String host = parts.group("host").matches("(?i)\\.|\\(local\\)") ? "localhost" : parts.group("host");
        return "jdbc:sqlserver://" + host
                + (parts.group("instance") == null ? "" : "\\" + parts.group("instance"))
                + (parts.group("port") == null ? "" : ":" + parts.group("port"))
                + ";databaseName={" + database.replace("}", "}}") + "}";
    }
}
