package dev.sinkwell.entry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    static Stream<String> commands() {
        return withSubcommands(Main.commands())
                .map(command -> command.getCommandSpec().qualifiedName());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void eachCommandHasExamplesOfItsOwnThatParse(String command) {
        List<String> words = words(command + " --help");
        String help =
                Run.of(words.subList(1, words.size()).toArray(String[]::new)).out();

        assertThat(help).contains("Examples:");
        List<String> examples = help.substring(help.indexOf("Examples:"))
                .lines()
                .skip(1)
                .filter(line -> !line.isBlank())
                .toList();
        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            assertThat(example).as("an example that fits on one line").contains(command);
            List<String> typed =
                    words(example.substring(example.indexOf(command)).replaceFirst("( [>|] .*|\\))$", ""));
            Main.commands().parseArgs(typed.subList(1, typed.size()).toArray(String[]::new));
        });
    }

    @Test
    void theManualNamesEachCommand() throws IOException {
        assertThat(Files.readString(Path.of("docs/command-line.md")))
                .contains(Main.commands().getSubcommands().keySet().stream()
                        .map(name -> "`" + name)
                        .toList());
    }

    @Test
    void completionKnowsTheCommandsAndTheirOptions() {
        assertThat(Run.of("completion").out()).contains("complete -F _complete_sinkwell", "doctor", "--no-maintain");
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
    }

    private static List<String> words(String line) {
        return Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)")
                .matcher(line)
                .results()
                .map(word -> word.group().replaceAll("^['\"]|['\"]$", ""))
                .toList();
    }
}
