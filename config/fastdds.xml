<?xml version="1.0" encoding="UTF-8"?>
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <!-- Nodes that start together overflow each other's sockets. One whose first five
         announcements were lost would stay unknown for 3 s. -->
    <participant profile_name="scout" is_default_profile="true">
      <rtps>
        <builtin>
          <discovery_config>
            <initialAnnouncements>
              <count>20</count>
              <period><nanosec>200000000</nanosec></period>
            </initialAnnouncements>
          </discovery_config>
        </builtin>
      </rtps>
    </participant>
    <!-- A lost message is sent again after the next heartbeat, by default 3 s later.
         Heartbeats stop once every reader has answered. -->
    <data_writer profile_name="topic" is_default_profile="true">
      <times>
        <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
      </times>
    </data_writer>
    <!-- A request can reach a server before the server has discovered where to send the reply.
         Fast DDS drops the reply after 100 ms, which a busy machine exceeds (ros2/rmw_fastrtps#704). -->
    <data_writer profile_name="service">
      <qos>
        <reliability>
          <kind>RELIABLE</kind>
          <max_blocking_time>
            <sec>10</sec>
          </max_blocking_time>
        </reliability>
      </qos>
      <times>
        <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
      </times>
    </data_writer>
  </profiles>
</dds>
