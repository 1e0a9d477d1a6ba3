package dev.xshred.pipeline.demo;

import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.demo.CreditApplications.Flaw;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** What the demo puts into its source table. */
public sealed interface DemoDocuments {
    DemoSource.Storage storage();

    /** Returns how many documents there are. */
    long fill(DemoSource table) throws SQLException;

    record Invented(CreditApplications applications, long count) implements DemoDocuments {
        private static final Map<Long, Flaw> FLAWS = Map.of(
                4L, Flaw.POSTCODE_TOO_LONG,
                13L, Flaw.CUT_OFF,
                27L, Flaw.POSTCODE_TOO_LONG,
                41L, Flaw.IMPOSSIBLE_DATE,
                58L, Flaw.UNKNOWN_PRODUCT);

        @Override
        public DemoSource.Storage storage() {
            return DemoSource.Storage.TEXT;
        }

        @Override
        public long fill(DemoSource table) throws SQLException {
            for (long id = 1; id <= count; id++) {
                Flaw flaw = FLAWS.get(id);
                String xml = flaw == null ? applications.document(id, 0) : applications.flawed(id, 0, flaw);
                table.put(Long.toString(id), Xml.of(xml));
            }
            table.commit();
            return count;
        }

        /** Three documents that were loaded, and one that was rejected and is now fixed. */
        public List<Long> changedIds() {
            return LongStream.rangeClosed(1, Math.min(count, 4)).boxed().toList();
        }

        public void change(DemoSource table) throws SQLException {
            for (long id : changedIds()) {
                table.put(Long.toString(id), Xml.of(applications.document(id, 1)));
            }
            table.commit();
        }
    }

    /** @param limit how many of the files to take */
    record OwnFiles(Inputs files, long limit) implements DemoDocuments {
        @Override
        public DemoSource.Storage storage() {
            return DemoSource.Storage.FILES;
        }

        @Override
        public long fill(DemoSource table) throws SQLException {
            Set<String> keys = new HashSet<>();
            try (files) {
                for (Input file = files.next(); file != null && keys.size() < limit; file = files.next()) {
                    if (file.refusal() != null) {
                        throw new PipelineException(
                                file.key() + ": " + file.refusal().message());
                    }
                    if (!keys.add(file.key())) {
                        throw new PipelineException("two files would have the key " + file.key()
                                + ". Give a folder above both, so that their paths tell them apart.");
                    }
                    table.put(file.key(), file.document().xml());
                }
            }
            table.commit();
            return keys.size();
        }
    }
}
