package dev.hotloop.authoring;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.xml.sax.SAXException;

/** Runs Maven to fetch a project's dependencies and to compute its effective POM. */
final class Maven {
    private static final int LINES_SHOWN = 8;
    private static final String GENERATOR_PATH = "generator-classpath";

    private Maven() {}

    static Project read(Path folder) throws InterruptedException {
        Path work = Project.work(folder);
        Path effective = work.resolve("effective-pom.xml");
        Path classPath = work.resolve("classpath");
        try {
            Files.createDirectories(work);
            Files.deleteIfExists(classPath);
            Files.deleteIfExists(work.resolve(GENERATOR_PATH));
            run(folder, work.resolve("maven.log"), "initialize", "help:effective-pom", "-Doutput=" + effective);
            if (!Files.exists(classPath)) {
                throw new AuthoringException(folder.resolve("pom.xml")
                        + " does not have dev.hotloop:hotloop-parent as its parent; start from 'hotloop new'");
            }
            return describe(
                    folder,
                    DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(effective.toFile()),
                    classPath);
        } catch (IOException | SAXException | ParserConfigurationException | XPathExpressionException e) {
            throw new AuthoringException("cannot use " + work + " (" + e + "); remove that folder", e);
        }
    }

    private static Project describe(Path folder, Document pom, Path classPath)
            throws IOException, XPathExpressionException {
        XPath query = XPathFactory.newInstance().newXPath();
        // A project keeps the parent that it was made with, which may not write this file.
        Path generatorPath = classPath.resolveSibling(GENERATOR_PATH);
        return new Project(
                folder,
                query.evaluate("/project/artifactId", pom),
                query.evaluate("/project/version", pom),
                query.evaluate("/project/properties/maven.compiler.release", pom),
                entries(classPath),
                entries(Files.exists(generatorPath) ? generatorPath : classPath),
                query.evaluate("/project/build/plugins/plugin[artifactId='bnd-maven-plugin']/configuration/bnd", pom));
    }

    private static List<Path> entries(Path classPath) throws IOException {
        return Arrays.stream(Files.readString(classPath).split(File.pathSeparator, -1))
                .map(Path::of)
                .toList();
    }

    private static void run(Path folder, Path log, String... goals) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder("mvn", "-B", "-q", "-Dstyle.color=never")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.command().addAll(List.of(goals));
        Process maven;
        try {
            maven = command.start();
        } catch (IOException e) {
            throw new AuthoringException("cannot run mvn; install Maven 3.8 or later, and put it on the PATH", e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(maven::destroy));
        try {
            maven.getOutputStream().close();
            int status = maven.waitFor();
            // Some builds of Maven write colour codes even in batch mode.
            String output =
                    new String(Files.readAllBytes(log), StandardCharsets.UTF_8).replaceAll("\\e\\[[0-9;]*m", "");
            Files.writeString(log, output);
            if (status != 0) {
                throw new AuthoringException(
                        firstLines(output) + "\nMaven cannot use pom.xml; correct it. All that it said is in " + log);
            }
        } finally {
            maven.destroy();
        }
    }

    /** Maven's advice on its own switches follows the first empty error line. */
    private static String firstLines(String output) {
        return output.lines()
                .takeWhile(line -> !line.strip().equals("[ERROR]"))
                .limit(LINES_SHOWN)
                .collect(Collectors.joining("\n"));
    }
}
