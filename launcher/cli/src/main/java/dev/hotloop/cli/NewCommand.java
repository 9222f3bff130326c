package dev.hotloop.cli;

import dev.hotloop.authoring.NewProject;
import dev.hotloop.authoring.Sdk;
import dev.hotloop.framework.Catalog;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "new",
        header = "Write a Maven project with one controller, its kind and a test.",
        description = "The project goes into ./NAME. It builds with Maven and a JDK, against the API that came with"
                + " this Hotloop.",
        footer = {"  hotloop new greeting", "  hotloop new dns-record --group acme.org"})
final class NewCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The controller's name. dns-record gives the kind DnsRecord.")
    String name = "";

    @Option(
            names = "--group",
            paramLabel = "DOMAIN",
            description = "The kind's API group, and reversed the Java package. Default: ${DEFAULT-VALUE}.")
    String group = "example.com";

    @Override
    public void run() {
        NewProject project = new NewProject(name, group);
        Path folder = Path.of(name);
        project.writeTo(folder, Sdk.in(Catalog.find().root()));
        System.out.printf("""
                wrote %1$s; its controller is %2$s
                  # run it in the demo, and again on every save
                  %3$s dev %1$s
                  # run its test, and build %1$s/target/%1$s.jar
                  mvn -f %1$s package
                """, name, folder.resolve(project.controller()), ShellWords.hotloop());
    }
}
