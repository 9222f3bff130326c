<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-bundles</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../bundles</relativePath>
  </parent>

  <artifactId>probe</artifactId>
  <description>Lets the benchmark start passes inside a host, and listens to the four controllers</description>

  <dependencies>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>contracts</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
