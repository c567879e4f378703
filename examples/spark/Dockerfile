# Java, Spark and Hadoop's client, whose jars Spark brings. Nothing of kubeyarn is in it: pods need only bash.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# A build with no network sets PIP_NO_INDEX=1, has the wheels in wheels/, and has Java in its base.
ARG PIP_NO_INDEX=0
ENV PIP_FIND_LINKS=/wheels PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
COPY requirements.txt wheel[s] /wheels/
RUN python3 -m venv /opt/build \
 && /opt/build/bin/pip install -q --no-deps --no-compile --target /dist -r /wheels/requirements.txt

FROM ${BASE}
RUN command -v java || { mkdir -p /usr/share/man/man1 && apt-get update \
 && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps && rm -rf /var/lib/apt/lists/*; }
RUN ln -s "$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")" /opt/java \
 && echo 'spark:x:10001:10001::/tmp:/bin/bash' >>/etc/passwd && echo 'spark:x:10001:' >>/etc/group
COPY --from=build /dist/pyspark /opt/spark
COPY spark-defaults.conf /opt/spark/conf/
ENV JAVA_HOME=/opt/java SPARK_HOME=/opt/spark PYSPARK_PYTHON=python3 PATH=/opt/spark/bin:/usr/local/bin:/usr/bin:/bin
# The uid of kubeyarn's own image, so that agents can read what a client in this image stages.
USER 10001:10001
WORKDIR /tmp
