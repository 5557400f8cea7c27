name: scout

x-scout: &scout
  image: scout:cpu
  build: {context: .., dockerfile: docker/Dockerfile, target: cpu}
  init: true
  stop_signal: SIGINT
  # DDS needs the host's network and shared memory to reach a robot's drivers.
  network_mode: host
  ipc: host
  environment:
    DISPLAY: ${DISPLAY:-:0}
    ROS_AUTOMATIC_DISCOVERY_RANGE: ${SCOUT_DISCOVERY_RANGE:-LOCALHOST}
    ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    SCOUT_DISCOVERY_RANGE: ${SCOUT_DISCOVERY_RANGE:-LOCALHOST}
  volumes:
    - cache:/home/ubuntu/.cache
    - runs:/opt/scout/runs

services:
  sim:
    <<: *scout
    command: ros2 launch scout alfred_sim.launch.py

  rviz:
    <<: *scout
    command: ros2 launch scout view.launch.py rviz:=true
    volumes:
      - /tmp/.X11-unix:/tmp/.X11-unix:ro

  robot:
    <<: *scout
    profiles: [robot]
    command: ros2 launch scout hardware.launch.py robot:=/robots/${SCOUT_ROBOT:-stretch.yaml}
    volumes:
      - cache:/home/ubuntu/.cache
      - runs:/opt/scout/runs
      - ${SCOUT_ROBOTS:-../config/robots}:/robots:ro

  thor:
    <<: *scout
    profiles: [thor]
    image: scout:cuda
    build: {context: .., dockerfile: docker/Dockerfile, target: cuda}
    command: ros2 launch scout alfred_sim.launch.py world:=thor split:=valid_seen alfred:=/alfred
    gpus: all
    volumes:
      - cache:/home/ubuntu/.cache
      - runs:/opt/scout/runs
      - thor:/home/ubuntu/.ai2thor
      - ${SCOUT_ALFRED:-../data/alfred}:/alfred:ro
      - /tmp/.X11-unix:/tmp/.X11-unix:ro

volumes:
  cache:
  runs:
  thor:
