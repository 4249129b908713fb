<?xml version="1.0" encoding="UTF-8"?>
<!-- The command line with its manual and the deployment's files, ready to unpack anywhere. It needs only Java. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>sinkwell</source>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/quarkus-app</directory>
      <outputDirectory>lib</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>LICENSE*</include>
        <include>docs/**</include>
        <include>deploy/**</include>
        <include>examples/**</include>
        <include>src/bench/README.md</include>
      </includes>
      <!-- What an apply in the checkout leaves, which holds secrets. -->
      <excludes>
        <exclude>**/.terraform/**</exclude>
        <exclude>**/.terraform.lock.hcl</exclude>
        <exclude>**/*.tfstate*</exclude>
        <exclude>**/*.tfstate*/**</exclude>
        <exclude>**/*.tfvars*</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
