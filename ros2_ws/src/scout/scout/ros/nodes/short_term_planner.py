"""Says, for each frame's features, what can be acted on from there."""

from scout_interfaces.msg import SceneFeatures

from scout.planning.short_term import ManipulabilityModel
from scout.ros import endpoints
from scout.ros.convert import geometry, scene
from scout.ros.link import Link


def run(link: Link) -> None:
    model = ManipulabilityModel.load()
    publish = link.publisher(endpoints.MANIPULABILITY)

    def predict(message: SceneFeatures) -> None:
        probabilities = model.predict(scene.features_from_msg(message))
        publish(scene.manipulability_to_msg(probabilities, geometry.stamp_of(message)))

    link.subscribe(endpoints.FEATURES, predict)
    link.spin()
