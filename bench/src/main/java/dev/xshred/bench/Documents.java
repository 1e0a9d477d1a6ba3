package dev.xshred.bench;

import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.input.DocumentFile;
import dev.xshred.pipeline.input.DocumentFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Documents numbered from 0, read or made when they are asked for. They must be in UTF-8, and not packed. */
record Documents(int count, IntFunction<byte[]> content) {
    static Documents in(Path folder) {
        List<DocumentFile> files = new ArrayList<>();
        new DocumentFiles(List.of(folder)).forEach(files::add);
        return new Documents(files.size(), number -> {
            try {
                return Files.readAllBytes(files.get(number).path());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static Documents examples(CreditApplications.Size size, int count) {
        CreditApplications applications = new CreditApplications(1, size);
        return made(count, number -> applications.document(number + 1L, 0));
    }

    static Documents made(int count, IntFunction<String> text) {
        return new Documents(count, number -> text.apply(number).getBytes(StandardCharsets.UTF_8));
    }

    Documents first(int most) {
        return new Documents(Math.min(count, Math.max(1, most)), content);
    }

    byte[] bytes(int number) {
        return content.apply(number);
    }

    String text(int number) {
        return new String(bytes(number), StandardCharsets.UTF_8);
    }
}
