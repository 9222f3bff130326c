package dev.hotloop.cluster.internal.pass;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterSettingsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "members | etcd | is no member. Choose from [front, kine@a",
                "members | kine@a | kine@a needs [front]",
                "members | ' ' | it is empty",
                "exec | /bin/front | Start each entry with MEMBER=",
                "env | front=A | Write MEMBER=NAME=VALUE",
                "argv | bao=-v | bao is an OpenBaoServer"
            })
    void aWrongListIsRefusedWithItsRemedy(String setting, String entry, String expected) {
        assertThatThrownBy(() -> ClusterSettings.of(Configs.of(Map.of(setting, new String[] {entry}))))
                .hasMessageStartingWith("Setting " + setting + " of hotloop.cluster")
                .hasMessageContaining(expected);
    }

    @Test
    void aWrongValueIsRefusedWithItsRemedy() {
        assertThatThrownBy(() -> ClusterSettings.of(Configs.of(Map.of("hostWorkspace", "root/hosts"))))
                .hasMessageContaining("such as root:hosts");
        assertThatThrownBy(() -> ClusterSettings.of(Configs.of(Map.of("pollSeconds", 0))))
                .hasMessageContaining("Write 1 or more");
    }
}
