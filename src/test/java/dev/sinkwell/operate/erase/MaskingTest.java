package dev.sinkwell.operate.erase;

import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.sinkwell.events.Binlog;
import dev.sinkwell.operate.migrate.Migration;
import dev.sinkwell.rig.Commands;
import dev.sinkwell.rig.OnBothWarehouses;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MaskingTest extends OnBothWarehouses {
    @Test
    void storedValuesOfNewlyHiddenColumnsLeaveEveryPlace() {
        Erasing erasing = new Erasing(rig);
        String first =
                "{'id':1,'mail':'secret-a','pin':123456,'note':'secret-b','tax':'secret-c','born':'secret-day','v':'kept'}";
        rig.tables("history: all, types: {born: DATE}");
        rig.merge(
                insert(1, first),
                update(2, first.replace("secret-a", "secret-d").replace("kept", "changed"))
                        .before(first),
                insert(3, "{'id':2,'mail':null,'v':'other'}"));
        rig.send("{'secret-broken");
        rig.tables("history: all, mask: [mail, pin, born], exclude-columns: [note], hash: [tax]");
        rig.merge(insert(4, first.replace("'id':1", "'id':3")));
        String hash = rig.query("SELECT tax FROM " + rig.warehouse().dialect().table("public_t") + " WHERE id = 3")
                .get(0);

        Masking masking = erasing.mask();
        assertThat(masking.found())
                .contains(entry("public_t", 1L), entry("public_t__changes", 2L), entry("dead letters", 1L));
        erasing.run(masking);

        assertThat(erasing.placesWith("secret-")).isEmpty();
        assertThat(rig.current("id", "mail", "pin", "note", "tax", "v"))
                .containsExactly(
                        "1|****|****|NULL|****|changed",
                        "2|NULL|NULL|NULL|NULL|other",
                        "3|****|****|NULL|" + hash + "|kept");
        assertThat(rig.log("_cdc_before")).contains(";v@=kept");
        assertThat(rig.letters()).hasSize(1);
        assertThat(new Commands(rig).faults()).isEmpty();
        assertThat(erasing.mask().found().values()).containsOnly(0L);
    }

    @Test
    void aColumnIsHiddenInEveryVersionUnderEachOfItsNames() {
        Erasing erasing = new Erasing(rig);
        rig.merge(insert(1, "{'id':1,'mail':'secret-a'}"));
        Migration migration = new Migration(
                rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t");
        migration.start(new Migration.Changes(Map.of(), Map.of("mail", "address"), List.of(), List.of()));
        rig.tables("mask: [mail]");

        erasing.run(erasing.mask());

        assertThat(erasing.placesWith("secret-")).isEmpty();
        assertThat(rig.rows("public_t__v2", "address")).containsExactly("****");
    }

    @Test
    void settingsThatHideNothingOrTheKeyAreRefused() {
        Erasing erasing = new Erasing(rig);
        rig.merge(insert(1, "{'id':1,'mail':'a'}"));

        assertThatThrownBy(erasing::mask).hasMessageContaining("the settings hide no column of public_t");
        rig.tables("mask: [id]");
        assertThatThrownBy(erasing::mask).hasMessageContaining("id is in the key");
    }

    @Test
    void aTableThatHasTakenAFormerNameKeepsItsValues() {
        Erasing erasing = new Erasing(rig);
        rig.merge(new Binlog()
                .in("u")
                .insert("{'id':1,'mail':'secret-a'}")
                .ddl("RENAME TABLE u TO t")
                .insert("{'id':1,'mail':'another'}")
                .events()
                .toArray());
        rig.restart("tables: {t: {mask: [mail]}}");

        erasing.run(erasing.mask());

        assertThat(erasing.placesWith("secret-")).isEmpty();
        assertThat(rig.rows("public_u", "mail")).containsExactly("another");
    }
}
