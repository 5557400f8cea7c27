# Parameters of the nodes, in any namespace. `ros2 param describe` explains each one.
# A robot's own settings are in its robot file: see robots/.
/**/bridge:
  ros__parameters:
    max_steps: 1000

/**/scene_model:
  ros__parameters:
    threads: 1
    backend: auto

/**/switch_policy:
  ros__parameters:
    explore: learned
    peer_timeout_s: 30.0
