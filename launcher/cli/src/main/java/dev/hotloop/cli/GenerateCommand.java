package dev.hotloop.cli;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.records.Records;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "generate",
        header = "Write Java records for someone else's kinds.",
        description = "Each served version of a CustomResourceDefinition or APIResourceSchema becomes one source file."
                + " The project does not export these kinds.",
        footer = {
            "  kubectl get crd certificates.cert-manager.io -o yaml > certificates.yaml",
            "  hotloop generate certificates.yaml --into greeting/src/main/java"
        })
final class GenerateCommand implements Runnable {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "YAML or JSON. Other objects in it are passed over.")
    List<Path> files = List.of();

    @Option(
            names = "--into",
            paramLabel = "FOLDER",
            description = "The root of the sources. Default: ${DEFAULT-VALUE}.")
    Path into = Path.of("src", "main", "java");

    @Option(
            names = "--package",
            paramLabel = "NAME",
            description = "Each version gets a package within this one. Default: the kind's group, reversed.")
    String base = "";

    @Override
    public void run() {
        if (!Files.isDirectory(into)) {
            throw new ManifestException(
                    "there is no folder " + into + "; run this in the project, or name its sources with --into");
        }
        List<Records.Written> written = Records.generate(files, base, into);
        written.forEach(each -> System.out.println("wrote " + each.file()));
        System.out.println("To use a kind in tenants' workspaces, add its claim beside your @ApiKind:");
        written.stream().map(Records.Written::claim).distinct().forEach(claim -> System.out.println("  " + claim));
    }
}
