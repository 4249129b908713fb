package dev.sinkwell.entry.cli.dbt;

import picocli.CommandLine.Command;

@Command(
        name = "dbt",
        description = "Describes the tables to dbt.",
        footer = {"  sinkwell dbt sources --output models/sources.yml"},
        subcommands = DbtSourcesCommand.class)
public final class DbtCommand {}
