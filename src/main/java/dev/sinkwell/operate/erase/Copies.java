package dev.sinkwell.operate.erase;

import dev.sinkwell.config.BackupSettings;
import dev.sinkwell.config.Settings;
import dev.sinkwell.maintain.backup.BackupState;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Where a table's values may lie that Sinkwell cannot change, and the day by which each place has let them go. */
final class Copies {
    private static final int TIME_TRAVEL_DAYS = 7;
    private static final int FAIL_SAFE_DAYS = 7;
    private static final int SOFT_DELETE_DAYS = 7;
    private static final int PUB_SUB_USUAL_DAYS = 7;
    private static final int PUB_SUB_MOST_DAYS = 31;

    private Copies() {}

    static List<String> of(TableFamily family, Instant now) {
        List<String> places = new ArrayList<>();
        Settings settings = family.plans().settings();
        if (settings.isLocal()) {
            places.add("copies of the folder " + settings.folder()
                    + ", and the files that were loaded: until you delete them");
        } else {
            places.add("BigQuery's time travel: until " + day(now, TIME_TRAVEL_DAYS)
                    + " at the latest, and its fail-safe until " + day(now, TIME_TRAVEL_DAYS + FAIL_SAFE_DAYS));
            family.members().stream()
                    .flatMap(member -> member.plan().settings().backups().schedules().stream()
                            .map(schedule -> backups(family, member, schedule, now)))
                    .distinct()
                    .forEach(places::add);
        }
        if (settings.deadLetterBucket() != null) {
            places.add("soft-deleted objects of the bucket " + settings.deadLetterBucket() + ": until "
                    + day(now, SOFT_DELETE_DAYS) + " by default");
        }
        places.add("messages that Pub/Sub retains: until " + day(now, PUB_SUB_USUAL_DAYS) + " by default, and "
                + day(now, PUB_SUB_MOST_DAYS)
                + " at the latest; those in Kafka or a bucket: as long as these keep them");
        places.add(
                "the source, a table of an earlier name unless it is listed above, and tables that you made from this one");
        return places;
    }

    static LocalDate day(Instant now, int daysLater) {
        return LocalDate.ofInstant(now, ZoneOffset.UTC).plusDays(daysLater);
    }

    private static String backups(
            TableFamily family, TableFamily.Member member, BackupSettings.Schedule schedule, Instant now) {
        Instant kept =
                BackupState.read(family.warehouse(), member.names(), schedule).keptUntil();
        return "the " + schedule.kind().code() + "s in " + schedule.place() + ": until "
                + day(kept == null ? now.plus(schedule.retention()) : kept, 0)
                + "; repeat this command if you restore one";
    }
}
