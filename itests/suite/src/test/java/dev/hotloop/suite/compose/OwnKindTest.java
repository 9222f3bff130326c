package dev.hotloop.suite.compose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.Gateway;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.manifests.generator.Generator;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.controllers.Examples;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A root kind that {@code contracts} has never heard of, in an export of its own. */
@Tag("full")
class OwnKindTest {
    private static final String SOURCE = """
            public class ArchiveRecipe implements Recipe<ArchiveRecipe.Archive> {
                @ApiKind(group = "example.com", plural = "archives", export = "archives")
                public record Archive(Meta metadata, Gateway.Spec spec, RootStatus status) implements RootResource {
                    public RootSpec specOrEmpty() {
                        return spec;
                    }
                }

                public Class<Archive> kind() {
                    return Archive.class;
                }

                public List<Desired> components(Archive root, Context context) {
                    return List.of(Desired.of(ComponentType.PDS, "pds", Map.of("stateDir", "/archive")));
                }
            }""";

    @RegisterExtension
    static final Hotloop hotloop = Shop.host();

    @Test
    void itIsComposedKeptUpAndTornDownLikeABuiltInOne(Host host, @TempDir Path classes) throws Exception {
        Recipe<?> recipe = (Recipe<?>) Examples.instance("ArchiveRecipe", SOURCE, classes);
        generateSchema(classes, recipe.getClass().getClassLoader());
        hotloop.install(classes);
        Workspace workspace = hotloop.workspace();
        host.register(Recipe.class, recipe);

        Shop archive = Shop.of(
                workspace, Untyped.of(Kind.of(recipe.kind()), Meta.named("old")).with("spec", Gateway.Spec.of("dev")));
        archive.awaitPhase("Ready");
        Untyped pds = archive.child(Shop.PDS);
        assertThat(pds.metadata().labels()).containsEntry(Labels.ROOT, "archive.old");

        workspace.patch(pds, "{\"spec\": {\"stateDir\": \"/elsewhere\"}}");
        Shop.eventually(() -> assertThat(archive.eventsOn(pds)).hasSize(1));
        assertThat(archive.child(Shop.PDS).spec()).isEqualTo(pds.spec());

        workspace.delete(archive.root());
        workspace.awaitGone(archive.root());
        assertThat(archive.keys()).isEmpty();
    }

    private static void generateSchema(Path classes, ClassLoader loader) throws Exception {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Generator.main(new String[] {classes.toString()});
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
