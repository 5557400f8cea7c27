<?xml version="1.0" encoding="UTF-8"?>
<!-- A request can reach a server before the server has discovered where to send the reply.
     Fast DDS drops the reply after 100 ms, which a busy machine exceeds (ros2/rmw_fastrtps#704). -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <data_writer profile_name="service">
      <qos>
        <reliability>
          <kind>RELIABLE</kind>
          <max_blocking_time>
            <sec>10</sec>
          </max_blocking_time>
        </reliability>
      </qos>
    </data_writer>
  </profiles>
</dds>
