package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where the script {@code run} has put what it built.
 *
 * @param bench the folder of that script
 */
record Built(Path bench) {
    Path hotloop() {
        return bench.resolve("target/hotloop/bin/hotloop");
    }

    Path bundle() {
        return bench.resolve("counter/target/counter.jar");
    }

    /** One of the project's own bundles. */
    Path bundle(String name) {
        return bench.resolve("../../bundles/" + name + "/target/" + name + ".jar");
    }

    Path sample(String name) {
        return bench.resolve("../../features/samples/" + name + ".yaml");
    }

    Path probe() {
        return bench.resolve("probe/target/probe.jar");
    }

    Path goPeer() {
        return bench.resolve("target/go-peer");
    }

    String josdkClassPath() throws IOException {
        Path target = bench.resolve("josdk-peer/target");
        return target.resolve("classes") + ":" + Files.readString(target.resolve("classpath"));
    }
}
