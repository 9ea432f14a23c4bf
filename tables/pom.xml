<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.mutarank</groupId>
    <artifactId>mutarank</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>mutarank-tables</artifactId>
  <description>The engine for tables: mutarank-engine without PyTorch and the text encoder.</description>

  <dependencies>
    <dependency>
      <groupId>dev.mutarank</groupId>
      <artifactId>mutarank-engine</artifactId>
      <exclusions>
        <exclusion>
          <groupId>ai.djl.pytorch</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>ai.djl.huggingface</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.langchain4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
