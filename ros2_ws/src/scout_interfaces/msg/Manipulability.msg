# The probability that each category can be acted on from where the frame was taken,
# in the order of scout.core.categories.CATEGORIES.
std_msgs/Header header
float32[] probabilities
