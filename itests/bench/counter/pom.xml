<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-bundles</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../bundles</relativePath>
  </parent>

  <artifactId>counter</artifactId>
  <description>The benchmark's small controller, as a Hotloop bundle</description>

  <dependencies>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>manifests</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
