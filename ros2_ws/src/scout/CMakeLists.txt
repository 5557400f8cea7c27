cmake_minimum_required(VERSION 3.20)
project(scout NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

ament_python_install_package(${PROJECT_NAME})

# Where `ros2 launch` looks, and where `scout.core.files.shipped` does.
get_filename_component(top ${PROJECT_SOURCE_DIR}/../../.. REALPATH)
install(DIRECTORY ${top}/config ${top}/launch DESTINATION share/${PROJECT_NAME})
install(DIRECTORY ${top}/config ${top}/launch ${top}/models
  DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME}/share)

# One executable a node, on the Python that the workspace was built with.
file(GLOB modules CONFIGURE_DEPENDS scout/ros/nodes/[a-z]*.py)
foreach(module ${modules})
  get_filename_component(node ${module} NAME_WE)
  configure_file(node.py.in nodes/${node} @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/nodes/${node} DESTINATION lib/${PROJECT_NAME})
endforeach()

ament_package()
