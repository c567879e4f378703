<?xml version="1.0"?>
<!-- Set these in the yarn-site.xml of a NodeManager that is to join kubeyarn, and keep the rest of that file.
     The final ones also apply to the masters that run on its machine. -->
<configuration>
  <property><name>yarn.resourcemanager.ha.enabled</name><value>false</value><final>true</final></property>
  <!-- From outside the cluster, this is the Service's load balancer, as in settings.nodeManagers.host. -->
  <property><name>yarn.resourcemanager.hostname</name><value>kubeyarn-node-managers.kubeyarn-system.svc</value><final>true</final></property>
  <property><name>yarn.resourcemanager.resource-tracker.address</name><value>${yarn.resourcemanager.hostname}:8025</value></property>
  <property><name>yarn.resourcemanager.scheduler.address</name><value>${yarn.resourcemanager.hostname}:8030</value><final>true</final></property>
  <property><name>yarn.resourcemanager.address</name><value>${yarn.resourcemanager.hostname}:8032</value><final>true</final></property>
  <!-- A master's page answers only those who call from an address of this host. -->
  <property><name>yarn.web-proxy.address</name><value>kubeyarn-proxy.kubeyarn-system.svc:8088</value></property>
  <!-- An operator is back in seconds. -->
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>2000</value></property>

  <!-- With a fixed port and recovery, a NodeManager that is started again after a crash keeps its containers and its keys. -->
  <property><name>yarn.nodemanager.address</name><value>${yarn.nodemanager.hostname}:8041</value></property>
  <property><name>yarn.nodemanager.recovery.enabled</name><value>true</value></property>

  <!-- The operator copies the logs to its own store. -->
  <property><name>yarn.log-aggregation-enable</name><value>false</value></property>

  <!-- These are MapReduce's defaults. A job brings other values, which are meant for pods. -->
  <property><name>mapreduce.job.maxtaskfailures.per.tracker</name><value>3</value><final>true</final></property>
  <property><name>yarn.app.mapreduce.am.job.node-blacklisting.ignore-threshold-node-percent</name><value>33</value><final>true</final></property>
</configuration>
