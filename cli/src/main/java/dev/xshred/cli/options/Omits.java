package dev.xshred.cli.options;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/** Removes mixin options that a command does not use, so that it refuses them instead of ignoring them. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Omits {
    Group[] value();

    enum Group {
        ROW_LIMIT("--max-rows"),
        LIMITS("--max-document-bytes", "--max-depth", "--max-rows", "--max-entity-expansions"),
        DELETES("--deletes"),
        EXISTING_ROWS("--existing-rows"),
        CREATING("--no-create", "--evolve"),
        RETRIES("--retry-timeout");

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> options;

        Group(String... options) {
            this.options = List.of(options);
        }

        public List<String> options() {
            return options;
        }
    }
}
