package dev.hotloop.authoring;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.Constants;
import aQute.bnd.osgi.Jar;
import aQute.bnd.version.MavenVersion;
import aQute.lib.io.IO;
import aQute.lib.utf8properties.UTF8Properties;
import dev.hotloop.manifests.ManifestException;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Makes a project's bundle in this process, by the steps that its POM has Maven take: javac, the manifest generator and
 * bnd. The class path stays open between builds, which is most of why they are quick. Not thread-safe.
 */
final class Build implements AutoCloseable {
    private static final String GENERATOR = "dev.hotloop.manifests.generator.Generator";

    private final Project project;
    private final JavaCompiler compiler = compiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    private final URLClassLoader libraries;
    private final List<KeptJar> opened = new ArrayList<>();

    Build(Project project) throws IOException {
        this.project = project;
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, project.classPath());
        libraries = new URLClassLoader(urls(project.generatorPath()), ClassLoader.getPlatformClassLoader());
        for (Path entry : project.classPath()) {
            if (!entry.toString().endsWith(".pom")) {
                opened.add(new KeptJar(entry));
            }
        }
    }

    /** @throws AuthoringException if this Java has none */
    static JavaCompiler compiler() {
        JavaCompiler found = ToolProvider.getSystemJavaCompiler();
        if (found == null) {
            throw new AuthoringException(
                    System.getProperty("java.home") + " has no compiler; set JAVA_HOME to a JDK, 17 or later");
        }
        return found;
    }

    /** @throws AuthoringException for a mistake in the project; the last good jar then stays */
    Path run() throws IOException {
        IO.deleteWithException(project.classes());
        Files.createDirectories(project.classes());
        for (Path resource : Sources.under(project.resources())) {
            Path copy = project.classes().resolve(project.resources().relativize(resource));
            Files.createDirectories(Objects.requireNonNull(copy.getParent()));
            Files.copy(resource, copy);
        }
        compile();
        generateManifests();
        bundle();
        return project.jar();
    }

    @Override
    public void close() throws IOException {
        opened.forEach(KeptJar::release);
        libraries.close();
        files.close();
    }

    private void compile() throws IOException {
        List<Path> sources = Sources.under(project.sources()).stream()
                .filter(file -> file.toString().endsWith(".java"))
                .toList();
        if (sources.isEmpty()) {
            throw new AuthoringException(project.sources() + " holds no Java file; put the controller there");
        }
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(project.classes()));
        StringWriter said = new StringWriter();
        List<String> options = new ArrayList<>(List.of("-g", "-parameters", "-nowarn"));
        // For this option javac reads the index of all releases anew each time.
        if (!project.release().equals(String.valueOf(Runtime.version().feature()))) {
            options.addAll(List.of("--release", project.release()));
        }
        try {
            if (!compiler.getTask(said, files, null, options, null, files.getJavaFileObjectsFromPaths(sources))
                    .call()) {
                throw new AuthoringException(said.toString().strip());
            }
        } catch (IllegalArgumentException e) {
            throw new AuthoringException(e.getMessage() + "; correct maven.compiler.release, or use a newer JDK", e);
        }
    }

    /** The generator is the project's own dependency, so it fits the API that the project was compiled against. */
    private void generateManifests() throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader classes = new URLClassLoader(urls(List.of(project.classes())), libraries)) {
            thread.setContextClassLoader(classes);
            String[] arguments = {
                project.classes().toString(), project.sources().toString()
            };
            libraries.loadClass(GENERATOR).getMethod("main", String[].class).invoke(null, (Object) arguments);
        } catch (InvocationTargetException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            boolean explained = cause.getClass().getName().equals(ManifestException.class.getName());
            throw new AuthoringException(
                    explained ? String.valueOf(cause.getMessage()) : "a class cannot be loaded: " + cause, cause);
        } catch (ReflectiveOperationException e) {
            throw new AuthoringException(
                    "the project lacks dev.hotloop:manifests; keep hotloop-parent as its parent", e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private void bundle() {
        try (Builder bnd = new Builder()) {
            bnd.setBase(project.folder().toFile());
            bnd.setProperty(Constants.BUNDLE_NAME, project.name());
            bnd.setProperty(
                    Constants.BUNDLE_VERSION,
                    MavenVersion.parseMavenString(project.version())
                            .getOSGiVersion()
                            .toString());
            bnd.setProperty(Constants.REPRODUCIBLE, "true");
            UTF8Properties instructions = new UTF8Properties();
            instructions.load(project.instructions(), null, bnd);
            bnd.addProperties(instructions);
            bnd.setProperty(
                    Constants.INCLUDERESOURCE + ".classes",
                    project.folder().relativize(project.classes()).toString());
            bnd.addClasspath(project.classes().toFile());
            opened.forEach(bnd::addClasspath);
            Jar jar = bnd.build();
            if (!bnd.isOk()) {
                throw new AuthoringException(String.join("\n", bnd.getErrors()));
            }
            jar.write(project.jar().toFile());
        } catch (AuthoringException e) {
            throw e;
        } catch (Exception e) {
            throw new AuthoringException("bnd failed (" + e + "); see whether 'mvn package' says more", e);
        }
    }

    private static URL[] urls(List<Path> paths) throws MalformedURLException {
        List<URL> urls = new ArrayList<>();
        for (Path path : paths) {
            urls.add(path.toUri().toURL());
        }
        return urls.toArray(URL[]::new);
    }

    /** bnd closes its class path after each build, and the next one needs it. */
    private static final class KeptJar extends Jar {
        KeptJar(Path file) throws IOException {
            super(file.toFile());
        }

        @Override
        public void close() {}

        void release() {
            super.close();
        }
    }
}
