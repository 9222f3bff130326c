<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>hotloop-codegen</artifactId>
  <packaging>pom</packaging>
  <description>What runs while a bundle is built. These are plain jars, which no host loads</description>

  <modules>
    <module>manifests</module>
    <module>withers</module>
  </modules>
</project>
