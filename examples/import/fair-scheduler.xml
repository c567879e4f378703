<?xml version="1.0" encoding="UTF-8"?>
<!-- The same queues as in capacity-scheduler.xml. -->
<allocations>
  <defaultQueueSchedulingPolicy>fifo</defaultQueueSchedulingPolicy>
  <queue name="root">
    <aclSubmitApps> </aclSubmitApps>
    <aclAdministerApps> platform</aclAdministerApps>
    <queue name="research">
      <weight>1</weight>
      <maxResources>50%</maxResources>
      <aclSubmitApps>*</aclSubmitApps>
    </queue>
    <queue name="Data_Eng">
      <weight>3</weight>
      <queue name="etl">
        <maxRunningApps>10</maxRunningApps>
        <aclSubmitApps>airflow engineers</aclSubmitApps>
      </queue>
    </queue>
  </queue>
  <queuePlacementPolicy>
    <rule name="specified" create="false"/>
  </queuePlacementPolicy>
</allocations>
