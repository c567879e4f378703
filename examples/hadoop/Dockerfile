# An image for the containers of MapReduce, Tez, Hive and Flink jobs: what a NodeManager's machine had installed.
# Unpack your cluster's Hadoop release into hadoop/ beside this file, and build with: docker build examples/hadoop
# Nothing of kubeyarn is in it. Pods need only bash, and get their configuration from the queue's pod template.
ARG BASE=eclipse-temurin:11-jre
FROM ${BASE}

USER root
COPY hadoop /opt/hadoop
RUN ln -s "$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")" /opt/java \
 && echo 'hadoop:x:10001:10001::/tmp:/bin/bash' >>/etc/passwd && echo 'hadoop:x:10001:' >>/etc/group
# A NodeManager passes these on to each container, and jobs' class paths refer to them.
ENV JAVA_HOME=/opt/java HADOOP_HOME=/opt/hadoop HADOOP_COMMON_HOME=/opt/hadoop HADOOP_HDFS_HOME=/opt/hadoop \
    HADOOP_YARN_HOME=/opt/hadoop HADOOP_MAPRED_HOME=/opt/hadoop PATH=/opt/hadoop/bin:/opt/java/bin:/usr/local/bin:/usr/bin:/bin
# The uid of kubeyarn's own image, so that agents can read what a client in this image stages.
USER 10001:10001
WORKDIR /tmp
