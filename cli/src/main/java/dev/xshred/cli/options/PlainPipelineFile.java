package dev.xshred.cli.options;

import java.io.File;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Puts {@code -f} before a command's first argument, if that is a pipeline's file. */
final class PlainPipelineFile implements IParameterPreprocessor {
    private static final Set<String> NAMING_A_PIPELINE = Set.of("-f", "--pipeline-file", "--contract", "--pipeline");

    /** @param arguments with the first on top */
    @Override
    @SuppressWarnings("JdkObsolete") // Picocli's signature.
    public boolean preprocess(Stack<String> arguments, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
        int at = arguments.size() - 1;
        while (at >= 0 && arguments.get(at).matches("-(?!-?$).*")) {
            OptionSpec option = command.optionsMap().get(arguments.get(at));
            at -= 1 + (option == null ? 0 : option.arity().min());
        }
        // A source key may end in .json too.
        if (at >= 0
                && arguments.get(at).toLowerCase(Locale.ROOT).endsWith(".json")
                && (new File(arguments.get(at)).isFile()
                        || arguments.stream().noneMatch(word -> NAMING_A_PIPELINE.contains(word.split("=", 2)[0])))) {
            arguments.add(at + 1, "-f");
        }
        return false;
    }
}
