package dev.sinkwell.format.debezium.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommentClausesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CREATE TABLE s.t (id int COMMENT 'a, b', v text, KEY k (v) COMMENT 'no') ENGINE=InnoDB COMMENT='T' | {=T, id=a, b}
            CREATE TABLE IF NOT EXISTS `t` (comment text DEFAULT 'comment' COMMENT 'it''s') | {comment=it's}
            CREATE TABLE t (id int) PARTITION BY HASH (id) (PARTITION p COMMENT 'no') | {}
            CREATE TABLE t LIKE comments | {}
            ALTER TABLE t COMMENT "T", ADD INDEX k (v) COMMENT 'no' | {=T}
            ALTER TABLE t ADD (a int COMMENT 'A', b int), MODIFY COLUMN id bigint | {a=A, b=, id=}
            ALTER TABLE t CHANGE a ID int COMMENT 'x' AFTER comment | {id=x}
            ALTER TABLE t RENAME COLUMN comment TO "note", DROP comment, ALTER comment SET DEFAULT 'no' | {}
            ALTER TABLE t MODIFY a int COMMENT 'never closed | {}
            ALTER VIEW v AS SELECT comment 'no' | {}
            """)
    void readsOnlyTheCommentsOfTheTableAndItsColumns(String sql, String comments) {
        assertThat(new TreeMap<>(CommentClauses.read(sql, List.of("id")))).hasToString(comments);
    }
}
