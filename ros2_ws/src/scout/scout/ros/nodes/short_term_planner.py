"""Says, for each frame's features, what can be acted on from there."""

from scout_interfaces.msg import SceneFeatures

from scout.planning.short_term import ManipulabilityModel
from scout.ros import endpoints
from scout.ros.convert import geometry, scene
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings


def run(link: Link) -> None:
    settings = read_settings(link, "short_term_planner")

    def load() -> ManipulabilityModel:
        return ManipulabilityModel.load(settings.weights_path, settings.compute)

    manage(link, settings, load, _serve)


def _serve(link: Link, model: ManipulabilityModel) -> None:
    publish = link.publisher(endpoints.MANIPULABILITY)

    def predict(message: SceneFeatures) -> None:
        with link.vitals.timing("frames"):
            probabilities = model.predict(scene.features_from_msg(message))
        publish(scene.manipulability_to_msg(probabilities, geometry.stamp_of(message)))

    link.subscribe(endpoints.FEATURES, predict)
    link.spin()
