"""The categories that a new database takes as travel, as residences and as everyday."""

_FOURSQUARE_TRAVEL = """
Travel & Transport, Travel and Transportation, General Travel, Travel Lounge, Travel Agency, Moving Target,
Transport Hub, Transportation Service, Public Transportation, Tourist Information Center,
Tourist Information and Service, Tour Provider, Hot Air Balloon Tour Agency, Border Crossing, Duty-free Shop,
Airport, Airfield, Airport Food Court, Airport Gate, Airport Lounge, Airport Service, Airport Terminal,
Airport Ticket Counter, Airport Tram, Airport Tram Station, International Airport, Private Airport,
Baggage Claim, Baggage Locker, Heliport, Plane,
Train, Train Station, Rail Station, Platform, Subway, Metro Station, Light Rail, Light Rail Station, Tram,
Tram Station, Cable Car, Bus Line, Bus Station, Bus Stop, Charter Bus,
Boat or Ferry, Boat / Ferry, Ferry, Boat Rental, Cruise, Cruise Ship, Marine Terminal, Pier, Port,
Taxi, Taxi Stand, Limo Service, Bike Rental, Bike Rental / Bike Share, Rental Car Location,
Road, Highway or Road, Street, Intersection, Tunnel, Toll Booth, Toll Plaza, Parking, Rest Area, Truck Stop,
Gas Station / Garage, Gas Station or Garage, Gas Station, Fuel Station, Electric Vehicle Charging Station,
Lodging, Hotel, Hotel Pool, Bed & Breakfast, Boarding House, Cabin, Hostel, Inn, Lodge, Motel, Resort,
RV Park, Vacation Rental
"""
_OPENSTREETMAP_TRAVEL = """
aerodrome, helipad, terminal, station, halt, stop_position, subway_entrance, tram_stop, ferry_terminal,
fuel, charging_station, parking_entrance, parking_space, bicycle_parking, motorcycle_parking, bicycle_rental,
car_rental, car_sharing, guest_house, caravan_site, chalet
"""
_GOOGLE_TRAVEL = """
airstrip, bus_station, light_rail_station, subway_station, train_station, transit_station, transit_depot,
park_and_ride, rest_stop, parking_garage, parking_lot, extended_stay_hotel, resort_hotel, budget_japanese_inn,
japanese_inn, private_guest_room, indoor_lodging, domestic_airport, regional_airport, transit_stop
"""
_OVERTURE_TRAVEL = """
accommodation, airline, airlines, airport_shuttles, domestic_airports, bike_parking, bike_rentals,
bike_sharing, bus_service, cable_car_service, car_rental_agency, coach_bus
"""
_OTHER_TRAVEL = (
    "Travel, Travel Spot, Travel Spots, Transport, Transportation, Hotels & Travel, Hotels, Airports"
)
_RESIDENCES = """
Residence, Home (private), Home, Homes, Residential Building, Residential Building (Apartment / Condo),
Apartment or Condo, Housing Development, Assisted Living, Trailer Park,
apartment, apartments, house, residential, apartment_building, apartment_complex, condominium_complex,
housing_complex, mobile_home_park, condominium, detached, semidetached_house
"""
# Besides `groups.EVERYDAY_GROUPS`.
_EVERYDAY = """
Bank, Banks & Credit Unions, Credit Union, Banking and Finance, Financial Services,
Financial or Legal Service, ATM, Currency Exchange, bureau_de_change, Check Cashing Service, Building,
Structure, commercial, Professional & Other Places, Bridge, Tunnel, Neighborhood, neighbourhood, suburb,
quarter, borough, locality, hamlet, Village, Town, City, County, State, Country, States & Municipalities,
Storage Facility, Self Storage, storage_rental, Recycling Facility, Recycling Center, recycling,
Waste Facility, Funeral Home, Funeral Services & Cemeteries, funeral_directors, crematorium, toilets,
Public Bathroom, bench, shelter, drinking_water, waste_basket, waste_disposal, post_box, parcel_locker,
telephone, vending_machine, Homeless Shelter, Retirement Home, Dump,
Colleges & Universities, Other Great Outdoors
"""


def split_names(*lists: str) -> tuple[str, ...]:
    return tuple(name.strip() for names in lists for name in names.split(",") if name)


TRAVEL = split_names(
    _FOURSQUARE_TRAVEL, _OPENSTREETMAP_TRAVEL, _GOOGLE_TRAVEL, _OVERTURE_TRAVEL, _OTHER_TRAVEL
)
RESIDENCES = split_names(_RESIDENCES)
EVERYDAY = split_names(_EVERYDAY)
