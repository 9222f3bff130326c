package dev.hotloop.authoring;

import java.nio.file.Path;
import java.util.List;

/**
 * What a build needs to know of a project. It changes only with {@code pom.xml}.
 *
 * @param name the Maven artifact
 * @param release the Java release to compile for
 * @param generatorPath the class path, with the libraries that only the manifest generator needs
 * @param instructions for bnd
 */
record Project(
        Path folder,
        String name,
        String version,
        String release,
        List<Path> classPath,
        List<Path> generatorPath,
        String instructions) {
    static Path work(Path folder) {
        return folder.resolve("target/hotloop");
    }

    Path sources() {
        return folder.resolve("src/main/java");
    }

    Path resources() {
        return folder.resolve("src/main/resources");
    }

    /** Apart from Maven's, so that an IDE or a test run can build at the same time. */
    Path classes() {
        return work(folder).resolve("classes");
    }

    Path jar() {
        return work(folder).resolve(name + ".jar");
    }
}
