<?xml version="1.0"?>
<!-- The queues of the suite. Hadoop reads this file, and kubeyarn gets it through its importer.
     Sizes are multiples of 512 MB, which fits one container of the queue rules on either cluster. -->
<configuration>
  <property name="yarn.scheduler.capacity.resource-calculator" value="org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"/>
  <property name="yarn.scheduler.capacity.maximum-am-resource-percent" value="0.9"/>
  <property name="yarn.scheduler.capacity.user-limit-factor" value="-1"/>
  <property name="yarn.scheduler.capacity.root.queues" value="default,suite"/>

  <!-- Otherwise Hadoop derives this from a queue's share of the cluster, which is 0 while there is no node. -->
  <property name="yarn.scheduler.capacity.root.suite.steady.maximum-applications" value="1000"/>
  <property name="yarn.scheduler.capacity.root.suite.ranked.maximum-applications" value="1000"/>

  <!-- Whoever administers a queue passes every application's ACL, and the default is everybody. -->
  <property name="yarn.scheduler.capacity.root.acl_administer_queue" value="yarn"/>
  <property name="yarn.scheduler.capacity.root.default.capacity" value="[memory=1024,vcores=8]"/>
  <property name="yarn.scheduler.capacity.root.suite.capacity" value="[memory=15360,vcores=112]"/>
  <property name="yarn.scheduler.capacity.root.suite.queues" value="steady,lending,preempting,masters,users,stopped,capped,brief,personal,ranked"/>
  <property name="yarn.scheduler.capacity.root.suite.steady.capacity" value="[memory=4096,vcores=32]"/>

  <!-- QUEUE-1 -->
  <property name="yarn.scheduler.capacity.root.suite.lending.capacity" value="[memory=2048,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.lending.maximum-capacity" value="[memory=2048,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.lending.queues" value="idle,busy"/>
  <property name="yarn.scheduler.capacity.root.suite.lending.idle.capacity" value="[memory=1024,vcores=2]"/>
  <property name="yarn.scheduler.capacity.root.suite.lending.busy.capacity" value="[memory=1024,vcores=2]"/>
  <property name="yarn.scheduler.capacity.root.suite.lending.busy.maximum-capacity" value="[memory=1536,vcores=4]"/>

  <!-- ALLOC-13. Hadoop takes only from a queue that is above its guarantee in every resource. -->
  <property name="yarn.scheduler.capacity.root.suite.preempting.capacity" value="[memory=2048,vcores=16]"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.maximum-capacity" value="[memory=2048,vcores=16]"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.queues" value="lender,borrower"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.lender.capacity" value="[memory=1024,vcores=2]"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.borrower.capacity" value="[memory=1024,vcores=2]"/>

  <!-- QUEUE-2 -->
  <property name="yarn.scheduler.capacity.root.suite.masters.capacity" value="[memory=2048,vcores=16]"/>
  <property name="yarn.scheduler.capacity.root.suite.masters.maximum-capacity" value="[memory=2048,vcores=16]"/>
  <property name="yarn.scheduler.capacity.root.suite.masters.maximum-am-resource-percent" value="0.1"/>

  <!-- QUEUE-3 -->
  <property name="yarn.scheduler.capacity.root.suite.users.capacity" value="[memory=1024,vcores=8]"/>
  <property name="yarn.scheduler.capacity.root.suite.users.maximum-capacity" value="[memory=4096,vcores=32]"/>
  <property name="yarn.scheduler.capacity.root.suite.users.user-limit-factor" value="1"/>

  <!-- QUEUE-4 -->
  <property name="yarn.scheduler.capacity.root.suite.stopped.capacity" value="[memory=512,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.stopped.state" value="STOPPED"/>
  <property name="yarn.scheduler.capacity.root.suite.capped.capacity" value="[memory=1024,vcores=8]"/>
  <property name="yarn.scheduler.capacity.root.suite.capped.maximum-applications" value="2"/>
  <property name="yarn.scheduler.capacity.root.suite.capped.max-parallel-apps" value="1"/>

  <!-- QUEUE-5 and ALLOC-10 -->
  <property name="yarn.scheduler.capacity.root.suite.brief.capacity" value="[memory=512,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.brief.maximum-allocation-mb" value="256"/>
  <property name="yarn.scheduler.capacity.root.suite.brief.default-application-lifetime" value="600"/>
  <property name="yarn.scheduler.capacity.root.suite.brief.maximum-application-lifetime" value="1200"/>
  <property name="yarn.scheduler.capacity.root.suite.brief.accessible-node-labels" value=" "/>

  <!-- QUEUE-6 -->
  <property name="yarn.scheduler.capacity.auto-queue-creation-v2.queue-expiration-time" value="10"/>
  <property name="yarn.scheduler.capacity.root.suite.personal.capacity" value="[memory=512,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.personal.auto-queue-creation-v2.enabled" value="true"/>
  <property name="yarn.scheduler.capacity.root.suite.personal.auto-queue-creation-v2.max-queues" value="2"/>
  <property name="yarn.scheduler.capacity.root.suite.personal.auto-queue-creation-v2.leaf-template.maximum-applications" value="1"/>

  <!-- QUEUE-7 -->
  <property name="yarn.scheduler.capacity.root.suite.accessible-node-labels.big.capacity" value="[memory=2048,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.accessible-node-labels.big.capacity" value="[memory=2048,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.accessible-node-labels.big.maximum-capacity" value="[memory=2048,vcores=4]"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.lender.accessible-node-labels.big.capacity" value="[memory=1536,vcores=3]"/>
  <property name="yarn.scheduler.capacity.root.suite.preempting.borrower.accessible-node-labels.big.capacity" value="[memory=512,vcores=1]"/>

  <!-- QUEUE-8 -->
  <property name="yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled" value="true"/>
  <property name="yarn.scheduler.capacity.root.suite.intra-queue-preemption.disable_preemption" value="true"/>
  <property name="yarn.scheduler.capacity.root.suite.ranked.intra-queue-preemption.disable_preemption" value="false"/>
  <property name="yarn.scheduler.capacity.root.suite.ranked.capacity" value="[memory=1536,vcores=12]"/>
  <property name="yarn.scheduler.capacity.root.suite.ranked.maximum-capacity" value="[memory=2048,vcores=16]"/>
  <property name="yarn.scheduler.capacity.root.suite.ranked.minimum-user-limit-percent" value="25"/>
</configuration>
