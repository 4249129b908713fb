package dev.sinkwell.format.debezium.ddl;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;

/**
 * A statement's tokens, from JSqlParser. Its grammar refuses everyday statements, such as one that drops a foreign key or a
 * column named {@code comment}, and only the first words of each clause matter here.
 */
final class Tokens {
    /** The statement is not as expected. */
    static final class Unreadable extends RuntimeException {
        Unreadable() {
            super(null, null, false, false);
        }
    }

    /** MySQL runs what such a comment holds. */
    private static final Pattern VERSIONED = Pattern.compile("(?s)^\\s*/\\*M?!\\d*(.*?)\\*/");

    private static final String BROKEN = " ";

    private final List<String> tokens;
    private int next;

    private Tokens(List<String> tokens) {
        this.tokens = tokens;
    }

    static Tokens of(String statement) {
        Matcher versioned = VERSIONED.matcher(statement);
        CCJSqlParser lexer = new CCJSqlParser(new StringProvider(versioned.replaceFirst("$1") + "\n"))
                .withBackslashEscapeCharacter(true)
                .withHashLineComments(true);
        List<String> tokens = new ArrayList<>();
        try {
            for (Token token = lexer.getNextToken();
                    token.kind != CCJSqlParserConstants.EOF;
                    token = lexer.getNextToken()) {
                String text = token.image.strip();
                // Some phrases, such as DOUBLE PRECISION, are one token.
                if (text.matches("[\\w\\s]+")) {
                    tokens.addAll(List.of(text.split("\\s+", -1)));
                } else if (!text.isEmpty() && !text.equals(";")) {
                    tokens.add(text);
                }
            }
        } catch (TokenMgrException e) {
            // The first words may show that the rest does not matter.
            tokens.add(BROKEN);
        }
        return new Tokens(tokens);
    }

    boolean hasNext() {
        return next < tokens.size();
    }

    /** Empty at the end. */
    String peek() {
        return hasNext() ? tokens.get(next) : "";
    }

    String take() {
        if (!hasNext() || peek().equals(BROKEN)) {
            throw new Unreadable();
        }
        return tokens.get(next++);
    }

    /** Passes over these words, if they all come next. */
    boolean skip(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (next + i >= tokens.size() || !tokens.get(next + i).equalsIgnoreCase(words[i])) {
                return false;
            }
        }
        next += words.length;
        return true;
    }

    /** Passes over each of these phrases that comes next. */
    void skipAny(String... phrases) {
        for (String phrase : phrases) {
            skip(phrase.split(" ", -1));
        }
    }

    /** Passes over the word, unless the one after it matches. */
    boolean skipUnlessBefore(String word, String pattern) {
        return next + 1 < tokens.size() && !tokens.get(next + 1).matches(pattern) && skip(word);
    }

    /** Passes over what may stand before any statement, and then over ALTER TABLE, if it is one. */
    boolean skipToAlteredTable() {
        if (skip("SET", "STATEMENT")) {
            while (!skip("FOR")) {
                take();
            }
        }
        int start = next;
        if (skip("ALTER")) {
            skipAny("ONLINE", "OFFLINE", "IGNORE");
            if (skip("TABLE")) {
                return true;
            }
        }
        next = start;
        return false;
    }

    void expect(String word) {
        if (!skip(word)) {
            throw new Unreadable();
        }
    }

    String name() {
        String token = take();
        String quote = token.substring(0, 1);
        if (!quote.equals("`") && !quote.equals("\"")) {
            if (!token.matches("[\\w$\\P{ASCII}]+")) {
                throw new Unreadable();
            }
            return token;
        }
        return token.substring(1, token.length() - 1).replace(quote + quote, quote);
    }

    /** What lies within the parentheses that come next. */
    Tokens enclosed() {
        expect("(");
        int start = next;
        for (int depth = 1; depth > 0; ) {
            depth += depthOf(take());
        }
        return new Tokens(tokens.subList(start, next - 1));
    }

    /** The rest, split at the commas outside parentheses. */
    List<Tokens> clauses() {
        List<Tokens> clauses = new ArrayList<>();
        int start = next;
        for (int depth = 0; hasNext(); ) {
            String token = take();
            depth += depthOf(token);
            if (depth == 0 && token.equals(",")) {
                clauses.add(new Tokens(tokens.subList(start, next - 1)));
                start = next;
            }
        }
        clauses.add(new Tokens(tokens.subList(start, next)));
        return clauses;
    }

    private static int depthOf(String token) {
        return token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
    }
}
