package dev.hotloop.suite.schemas.drives;

import dev.hotloop.runtime.AdmissionRequest;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.DeniedException;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Validator;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** The classes that the kind Drive has in the course of its life. Each jar takes some of them. */
public final class Drives {
    public static final String GROUP = "evolution.test.hotloop.dev";

    private Drives() {}

    @ApiKind(group = GROUP, plural = "drives", export = "drives", kind = "Drive", namespaced = true)
    public record First(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
        public record Spec(String size, @Nullable Integer copies) {}

        public record Status(String size) {}
    }

    /** The same version, with one more field. */
    @ApiKind(group = GROUP, plural = "drives", export = "drives", kind = "Drive", namespaced = true)
    public record Alpha(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
        public record Spec(
                String size,
                @Nullable Integer copies,
                @Nullable String note) {}

        public record Status(String size) {}
    }

    @ApiKind(
            group = GROUP,
            plural = "drives",
            export = "drives",
            kind = "Drive",
            namespaced = true,
            version = "v1",
            storage = true)
    public record Stable(
            Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource {
        /** @param tier The older version cannot hold it. */
        public record Spec(
                Capacity capacity,
                @Nullable Integer replicas,
                @Nullable String note,
                @Nullable String tier) {}

        public record Capacity(int gib) {}

        public record Status(int gib) {}
    }

    public static class Conversion implements Converter<Alpha, Stable> {
        @Override
        public Stable upgrade(Alpha drive) {
            Alpha.Spec spec = drive.spec();
            return new Stable(
                    drive.metadata(),
                    new Stable.Spec(new Stable.Capacity(gib(spec.size())), spec.copies(), spec.note(), null),
                    drive.status() == null
                            ? null
                            : new Stable.Status(gib(drive.status().size())));
        }

        @Override
        public Alpha downgrade(Stable drive) {
            Stable.Spec spec = drive.spec();
            return new Alpha(
                    drive.metadata(),
                    new Alpha.Spec(spec.capacity().gib() + "Gi", spec.replicas(), spec.note()),
                    drive.status() == null
                            ? null
                            : new Alpha.Status(drive.status().gib() + "Gi"));
        }

        private static int gib(String size) {
            return Integer.parseInt(size.replace("Gi", ""));
        }
    }

    @Component
    public static class AlphaController implements Controller<Alpha> {
        @Override
        public Definition<Alpha> define() {
            return Definition.of("drives", Alpha.class);
        }

        @Override
        public Result reconcile(Request request, Alpha drive, Client client) {
            client.applyStatus(drive, new Alpha.Status(drive.spec().size()));
            return Result.done();
        }
    }

    @Component
    public static class StableController implements Controller<Stable> {
        @Override
        public Definition<Stable> define() {
            return Definition.of("drives", Stable.class);
        }

        @Override
        public Result reconcile(Request request, Stable drive, Client client) {
            if (drive.spec() != null) {
                client.applyStatus(
                        drive, new Stable.Status(drive.spec().capacity().gib()));
            }
            return Result.done();
        }
    }

    /** A rule that came after the objects which break it. */
    @Component
    public static class NoLegacy implements Validator<Stable> {
        @Override
        public void validate(AdmissionRequest<Stable> request, Stable drive, Client client) {
            if (drive.spec() != null && "legacy".equals(drive.spec().note())) {
                throw new DeniedException("No more legacy drives.");
            }
        }
    }
}
