<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-codegen</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>manifests</artifactId>
  <description>Generates a jar's schemas, exports and claims from its kinds, and reads them back. Also writes records for others' kinds</description>

  <dependencies>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <!-- Only the generator needs it, and that runs on the class path of the project that it reads. -->
      <groupId>dev.hotloop</groupId>
      <artifactId>runtime</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- Likewise, and only if that project has rules. It must not reach the launcher or a host. -->
      <groupId>dev.cel</groupId>
      <artifactId>cel</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
