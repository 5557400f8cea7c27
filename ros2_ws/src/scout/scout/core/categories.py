"""The object categories that perception knows, under ALFRED's names."""

PICKUPABLE = tuple(
    """AlarmClock Apple AppleSliced BaseballBat BasketBall Book Bowl Box Bread BreadSliced
    ButterKnife CD Candle CellPhone Cloth CreditCard Cup DishSponge Egg Fork Glassbottle HandTowel
    Kettle KeyChain Knife Ladle Laptop Lettuce LettuceSliced Mug Newspaper Pan PaperTowelRoll Pen
    Pencil PepperShaker Pillow Plate Plunger Pot Potato PotatoSliced RemoteControl SaltShaker
    ScrubBrush SoapBar SoapBottle Spatula Spoon SprayBottle Statue TeddyBear TennisRacket TissueBox
    ToiletPaper Tomato TomatoSliced Towel Vase Watch WateringCan WineBottle""".split()
)
FIXTURES = tuple(
    """ArmChair Bathtub BathtubBasin Bed Cabinet Cart Chair CoffeeMachine CoffeeTable CounterTop
    Desk DeskLamp DiningTable Drawer Dresser Faucet FloorLamp Fridge GarbageCan HousePlant
    LaundryHamper Microwave Ottoman Safe Shelf SideTable Sink SinkBasin Sofa StoveBurner TVStand
    Television Toaster Toilet ToiletPaperHanger""".split()
)
OTHER = "Other"  # walls, and whatever has no category of its own
FLOOR = "Floor"
HELD = "Held"  # the object in the robot's own hand, which must stay out of the map
CHANGED = "Changed"  # not a category, but a mask query: what moved while the camera stood still

CATEGORIES = (OTHER, FLOOR, HELD, *PICKUPABLE, *FIXTURES)
CATEGORY_INDEX = {name: index for index, name in enumerate(CATEGORIES)}

FIRST_OBJECT = CATEGORY_INDEX[HELD] + 1

CONTAINERS = frozenset({"Cabinet", "Drawer", "Fridge", "Microwave", "Safe"})  # start closed
# What these hold doesn't show to a robot that only passes by.
STORES = (*sorted(CONTAINERS), "BathtubBasin", "GarbageCan", "Shelf", "SinkBasin")
KNIVES = ("Knife", "ButterKnife")
SMALL = frozenset({*PICKUPABLE, "DeskLamp", "Faucet", "StoveBurner", "ToiletPaperHanger"})
LAMPS = ("DeskLamp", "FloorLamp")


def sliced(category: str) -> str:
    return f"{category}Sliced"
