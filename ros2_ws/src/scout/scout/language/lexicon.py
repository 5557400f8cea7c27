"""The words that people use for things, actions and relations."""

import re

from scout.core.categories import FIXTURES, PICKUPABLE

# Beside each category's own name. An ambiguous word is listed once, under its usual meaning; the
# scorer also sees the word itself, and learns what else it can mean.
_SYNONYMS = {
    "AlarmClock": "clock, alarm",
    "ArmChair": "armchair, chair, recliner",
    "BaseballBat": "bat",
    "BasketBall": "basketball, ball",
    "BathtubBasin": "bathtub, bath tub, tub, bath",
    "Book": "novel, textbook",
    "Box": "cardboard box, carton",
    "Bread": "loaf, loaf of bread, toast",
    "CD": "disc, disk, dvd, compact disc",
    "Cabinet": "cupboard",
    "Cart": "trolley",
    "CellPhone": "phone, cellphone, mobile, mobile phone, smartphone",
    "Chair": "dining chair, desk chair, office chair",
    "Cloth": "rag, washcloth, wash cloth, flannel",
    "CoffeeMachine": "coffee maker, coffeemaker, espresso machine",
    "CounterTop": "counter, countertop, worktop, island",
    "CreditCard": "card, bank card, debit card",
    "Cup": "glass, tumbler",
    "DeskLamp": "lamp, table lamp, light, lamplight",
    "DiningTable": "table, kitchen table, dinner table",
    "DishSponge": "sponge",
    "Dresser": "chest of drawers, bureau, sideboard",
    "Faucet": "tap",
    "FloorLamp": "standing lamp, tall lamp, standard lamp",
    "Fridge": "refrigerator, freezer",
    "GarbageCan": "bin, trash, trash can, trashcan, garbage, rubbish bin, dustbin, wastebasket, "
    "waste basket, recycling bin",
    "Glassbottle": "glass bottle, bottle, jar",
    "HousePlant": "plant",
    "Kettle": "tea kettle, teapot, tea pot",
    "KeyChain": "keys, key, keychain, keyring, key ring",
    "Ladle": "scoop",
    "Laptop": "computer, laptop computer, lap top",
    "LaundryHamper": "hamper, laundry basket",
    "Lettuce": "head of lettuce, cabbage",
    "Microwave": "microwave oven",
    "Mug": "coffee mug, coffee cup",
    "Newspaper": "paper, news paper, magazine",
    "Ottoman": "footstool, foot stool, pouffe",
    "Pan": "frying pan, skillet",
    "PaperTowelRoll": "paper towel, kitchen roll",
    "PepperShaker": "pepper",
    "Pillow": "cushion",
    "Plate": "dish, saucer",
    "Plunger": "toilet plunger",
    "Pot": "saucepan, sauce pan",
    "Potato": "spud",
    "RemoteControl": "remote, tv remote, controller",
    "SaltShaker": "salt, shaker",
    "ScrubBrush": "brush, toilet brush",
    "Shelf": "bookshelf, book shelf, bookcase, rack",
    "SideTable": "end table, nightstand, night stand, bedside table",
    "SinkBasin": "sink, basin",
    "SoapBar": "soap, bar of soap",
    "SoapBottle": "bottle of soap, soap dispenser, liquid soap, hand soap, dish soap, lotion",
    "Sofa": "couch, settee",
    "SprayBottle": "spray, spray cleaner",
    "Statue": "figurine, sculpture, statuette, trophy",
    "StoveBurner": "stove, burner, hob, cooker, stovetop",
    "TeddyBear": "teddy",
    "Television": "tv",
    "TennisRacket": "racket, racquet, tennis racquet",
    "TissueBox": "tissue, box of tissues, kleenex",
    "Toilet": "loo",
    "ToiletPaper": "toilet roll, loo roll, toilet paper roll, roll of toilet paper, roll",
    "ToiletPaperHanger": "toilet paper holder, toilet roll holder, holder",
    "Watch": "wristwatch, wrist watch",
    "WateringCan": "water can",
    "WineBottle": "wine, bottle of wine",
}

# Words that people also use for these categories, though they usually mean another.
LOOSE_NAMES = {
    "ButterKnife": "knife",
    "CoffeeTable": "table",
    "FloorLamp": "lamp",
    "HandTowel": "towel",
    "SideTable": "table",
    "SoapBottle": "bottle",
}

_VERBS = {
    "put": "put, place, set, move, bring, leave, drop, throw, toss, store, return, transfer, "
    "relocate, deliver, stick, pop, lay, hang, discard, dispose, stow, putting, placing, moving, "
    "goes, belongs, should go, want, need, would like, d like, fill, add, stack, serve, replace, "
    "throw out, throw away, throwing, drop off",
    "take": "take, pick, grab, get, fetch, remove, retrieve, carry, hold, lift, collect, gather, "
    "find, holding, carrying, picking, taking",
    "go": "go, walk, turn, head, face, step, veer, proceed",
    "look": "look at, examine, inspect, view, read, check, observe, study, see, show, illuminate",
    "switch": "turn on, switch on, shine, turning on",
    "cut": "cut, slice, chop",
    "heat": "heat, warm, cook, microwave, reheat, toast, heating, warming, cooking",
    "cool": "cool, chill, refrigerate, cool off",
    "clean": "clean, wash, rinse, clean off, wash off, rinse off",
    "open": "open, close, shut",
}

_RELATIONS = {
    "in": "in, into, inside, within",
    "on": "on, onto, upon, atop, on top of",
    "to": "to, towards, toward",
    "from": "from, off, out of",
    "with": "with, containing, using",
    "under": "under, underneath, beneath, below",
    "near": "near, by, beside, next to, behind, between, above, in front of, left of, right of",
}


def _plural(name: str) -> str:
    if name.endswith(("knife", "shelf", "loaf")):
        return re.sub("fe?$", "ves", name)
    if name.endswith(("keys", "tissues", "drawers")):
        return name
    if " of " in name:
        unit, _, rest = name.partition(" of ")
        return f"{_plural(unit)} of {rest}"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh", "ato")) else "s")


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {phrase: key for key, phrases in table.items() for phrase in phrases.split(", ")}


def _spaced(category: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])|(?<=TV)", " ", category).lower()


CATEGORY_OF_NAME = {
    _spaced(category): category
    for category in (*PICKUPABLE, *FIXTURES)
    if not category.endswith("Sliced")
} | _inverted(_SYNONYMS)
PLURAL_OF_NAME = {name: _plural(name) for name in CATEGORY_OF_NAME}
CATEGORY_OF_PLURAL = {
    plural: CATEGORY_OF_NAME[name]
    for name, plural in PLURAL_OF_NAME.items()
    if plural not in CATEGORY_OF_NAME
}
VERBS = _inverted(_VERBS)
RELATIONS = _inverted(_RELATIONS)
PHRASES = frozenset({*CATEGORY_OF_NAME, *CATEGORY_OF_PLURAL, *VERBS, *RELATIONS})
