"""What Aldermouth is made of: its neighbourhoods, kinds of places, tastes and names. All invented."""

from typing import NamedTuple

TASTES = ("coffee", "food", "nightlife", "arts", "outdoors", "fitness", "family", "shopping")
PRICES = ("low", "medium", "high", "very high")


class District(NamedTuple):
    name: str
    east: float  # kilometres from the city's centre
    north: float
    radius: float
    bearing: float  # degrees by which its street grid is turned
    wealth: float  # from -1 to 1; shifts prices
    taste: str  # what it is known for


NEIGHBOURHOODS = (
    District("Old Town", -0.2, 0.9, 1.0, 20, 0.3, "food"),
    District("Exchange", 1.7, 1.2, 0.9, -15, 0.9, "shopping"),
    District("Tanners' Reach", -0.1, -1.2, 0.9, 20, -0.4, "nightlife"),
    District("Museum Hill", -1.9, 1.2, 0.9, -10, 0.5, "arts"),
    District("Collegegate", -2.2, -1.4, 0.9, 0, -0.8, "coffee"),
    District("Saltmarket", 3.4, -0.1, 0.8, -35, 0.0, "food"),
    District("Ropewalk", 1.8, -1.0, 0.9, -20, -0.3, "arts"),
    District("Heron Fields", -3.9, 1.0, 1.0, -25, 0.1, "outdoors"),
    District("Northmoor", 0.4, 2.7, 1.0, 5, -0.1, "family"),
    District("Foundry Green", 0.6, -2.7, 0.9, 40, -0.5, "fitness"),
)
BUSINESS_DISTRICTS = ("Exchange", "Old Town")


class VenueType(NamedTuple):
    category: str
    share: float  # of public venues, relatively
    taste: str | None  # None for places that everybody uses
    price: int | None  # the usual one, as a place in PRICES; None where nothing is sold
    tags: str
    names: str  # patterns over WORDS


KINDS = (
    VenueType(
        "Coffee Shop", 7, "coffee", 0, "wifi|takeaway|quiet|terrace", "{thing} Coffee|{family} Roasters"
    ),
    VenueType("Café", 5, "coffee", 1, "wifi|brunch|terrace|vegan", "Café {thing}|{family}'s Tea Room"),
    VenueType("Bakery", 3, "coffee", 0, "takeaway|brunch|local", "{family}'s Bakery|{street} Bakehouse"),
    VenueType("Bookstore", 2, "coffee", 1, "quiet|local|events", "{thing} Books|{family} & Daughters"),
    VenueType("Italian Restaurant", 4, "food", 2, "wine|terrace|romantic", "Trattoria {person}|Da {person}"),
    VenueType(
        "Seafood Restaurant", 3, "food", 2, "wine|local|view", "{family}'s Oysters|{street} Fish House"
    ),
    VenueType("Noodle House", 3, "food", 0, "takeaway|vegan|late", "{thing} Noodles|Lucky {thing}"),
    VenueType("Wine Bar", 2, "food", 2, "wine|romantic|quiet", "{family}'s Cellar|{thing} & Vine"),
    VenueType("Pub", 6, "nightlife", 1, "beer|terrace|live music|dogs", "The {thing}|The {family} Arms"),
    VenueType("Cocktail Bar", 3, "nightlife", 2, "late|romantic|view", "The Velvet {thing}|Bar {person}"),
    VenueType("Nightclub", 2, "nightlife", 2, "late|dancing|events", "Club {thing}|Electric {thing}"),
    VenueType(
        "Music Venue", 2, "nightlife", 1, "live music|late|beer", "{street} Ballroom|The {thing} Rooms"
    ),
    VenueType("Art Gallery", 4, "arts", 0, "quiet|events|local", "{family} Gallery|Studio {thing}"),
    VenueType("History Museum", 1, "arts", 1, "tours|children|quiet", "{family} Museum|{family} Collection"),
    VenueType("Theater", 2, "arts", 2, "events|wine|historic", "{street} Playhouse|The {thing} Theatre"),
    VenueType("Indie Movie Theater", 1, "arts", 1, "late|wine|historic", "{thing} Picture House"),
    VenueType("Park", 4, "outdoors", None, "dogs|children|picnic|view", "{family} Park|{street} Common"),
    VenueType("Garden", 2, "outdoors", None, "quiet|picnic|historic", "{family} Gardens|{thing} Orchard"),
    VenueType("Trail", 2, "outdoors", None, "dogs|running|view", "{thing} Trail|{family} Way"),
    VenueType("Gym", 4, "fitness", 1, "classes|sauna|late", "{street} Fitness|Iron {thing} Gym"),
    VenueType("Yoga Studio", 2, "fitness", 2, "classes|quiet|sauna", "{thing} Yoga|Yoga with {person}"),
    VenueType("Juice Bar", 2, "fitness", 1, "vegan|takeaway|brunch", "Green {thing} Juice|{person}'s Juices"),
    VenueType("Playground", 3, "family", None, "children|picnic|terrace", "{street} Playground"),
    VenueType("Ice Cream Shop", 2, "family", 0, "children|takeaway|vegan", "{person}'s Ices|{thing} Gelato"),
    VenueType("Pizza Place", 4, "family", 1, "children|takeaway|beer", "{person}'s Pizza|{street} Slice"),
    VenueType("Boutique", 4, "shopping", 2, "local|designer|vintage", "{person} & Co.|{thing} Atelier"),
    VenueType("Record Shop", 2, "shopping", 1, "vintage|live music|local", "{thing} Records"),
    VenueType("Antique Shop", 2, "shopping", 2, "vintage|historic|quiet", "{family} Antiques"),
    VenueType("Grocery Store", 3, None, 1, "local|late|takeaway", "{street} Market|{family}'s Grocery"),
    VenueType("Bank", 1, None, None, "cash machine|step-free", "{family}'s Bank"),
    VenueType("Doctor's Office", 1, None, None, "step-free", "{street} Surgery|Dr {family}"),
    VenueType("Hotel", 1.5, None, 2, "wifi|view|sauna", "Hotel {family}|The Grand {thing}"),
    VenueType("Subway", 2, None, None, "step-free|bike racks", "{street} Underground"),
    VenueType("Bus Station", 1, None, None, "step-free|bike racks", "{street} Bus Station"),
    VenueType("Train Station", 0.5, None, None, "step-free|bike racks|wifi", "{street} Station"),
    VenueType("Office", 4, None, None, "", "{family} & Partners|{thing} Labs"),
    VenueType("Festival", 0, None, None, "events|live music", "Midsummer {thing} Fair"),
    VenueType("Home (private)", 0, None, None, "", "Home"),
)
CATEGORIES = [kind.category for kind in KINDS]
CHAINS = {
    "Coffee Shop": "Dogger Coffee",
    "Pizza Place": "Pizza Pharos",
    "Gym": "Tidal Fitness",
    "Grocery Store": "Larder Local",
    "Bank": "Aldermouth Savings",
}

_WORDS = {
    "thing": """Anchor, Badger, Beacon, Bramble, Compass, Copper, Cormorant, Cricket, Driftwood, Ember, Fable,
        Fern, Finch, Foxglove, Halcyon, Harbour, Hare, Heron, Juniper, Kestrel, Lantern, Lark, Magpie,
        Marigold, Meridian, Mermaid, Mulberry, Nettle, Otter, Pelican, Pilgrim, Plover, Quince, Raven,
        Saffron, Sextant, Sparrow, Tamarind, Thimble, Thistle, Walrus, Willow, Windlass, Wren""",
    "family": """Abernathy, Ashgrove, Bellamy, Blackwood, Calloway, Crane, Dunmore, Ellery, Fairweather,
        Galloway, Greaves, Halloran, Hartley, Ingram, Jessop, Kingsley, Larkin, Lindqvist, Lovell, Marchetti,
        Merriweather, Novak, Oakes, Okafor, Pemberton, Quill, Redfern, Sandoval, Sørensen, Tennant, Thorne,
        Underhill, Vance, Wexford, Whitlock, Winslow, Yardley""",
    "street": """Abbey Lane, Alder Quay, Bell Street, Bridge End, Candle Row, Castle Street, Chapel Walk,
        Cooper's Yard, Corn Street, Dock Road, Elm Avenue, Ferry Lane, Flax Street, Glass Street, Hop Lane,
        King's Parade, Lime Grove, Lock Street, Malt Lane, Mill Road, Mint Street, Orchard Road, Pump Court,
        Queen Street, Silver Street, Spring Hill, Tide Street, Vine Street, Weavers' Row, Well Lane""",
    "person": """Ada, Amir, Anya, Ben, Bruno, Carla, Chen, Dara, Diego, Elena, Emeka, Farah, Felix, Gita,
        Hana, Hugo, Ines, Ivan, Jonas, Kai, Keiko, Lena, Luca, Maya, Milo, Nadia, Noor, Olga, Omar, Paolo,
        Priya, Rosa, Sam, Sofia, Tariq, Tess, Uma, Vera, Wim, Yara, Yusuf, Zoe""",
}
WORDS = {slot: [word.strip() for word in words.split(",")] for slot, words in _WORDS.items()}
