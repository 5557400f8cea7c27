# Build from the top of the repository: docker build -f docker/Dockerfile --target cpu .
FROM ros:jazzy-ros-base-noble AS system
WORKDIR /opt/scout

COPY scripts/install_system.sh scripts/
COPY ros2_ws/src/scout/package.xml /tmp/packages/scout/
COPY ros2_ws/src/scout_interfaces/package.xml /tmp/packages/scout_interfaces/
RUN apt-get update \
    && rosdep update --rosdistro jazzy \
    && rosdep install -y --rosdistro jazzy --from-paths /tmp/packages --ignore-src \
    && scripts/install_system.sh --for-tests \
    && rm -rf /var/lib/apt/lists/* /tmp/packages \
    && usermod --append --groups video ubuntu \
    && install -d -o ubuntu -g ubuntu /opt/scout /opt/scout/scripts /opt/scout/runs \
        /home/ubuntu/.cache /home/ubuntu/.ai2thor

# Ubuntu's own user, whose id of 1000 is usually also the host user's.
USER 1000
COPY --chown=ubuntu:ubuntu . .
ENV HOME=/home/ubuntu PIP_NO_CACHE_DIR=1
ENTRYPOINT ["/opt/scout/docker/entrypoint.sh"]
CMD ["ros2", "launch", "scout", "alfred_sim.launch.py"]

FROM system AS cuda
SHELL ["/bin/bash", "-c"]
# PyTorch's and TensorRT's wheels hold CUDA's libraries. The container toolkit brings the driver.
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics,display
RUN . /opt/ros/jazzy/setup.bash && make setup

FROM system AS cpu
SHELL ["/bin/bash", "-c"]
RUN . /opt/ros/jazzy/setup.bash \
    && PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu make setup
