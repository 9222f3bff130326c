<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-bundles</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>host</artifactId>
  <description>What the launcher offers to bundles. It lies on the launcher's class path, and the system bundle exports it</description>
</project>
