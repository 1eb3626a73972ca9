"""The categories in each broad group, as Foursquare, Yelp and OpenStreetMap name them.

Case, punctuation and plurals make no difference. `* Bar` stands for every name that ends so, unless a longer
ending or the whole name stands somewhere too. A change here needs a migration that derives venues again.
"""

FOOD = """
* Restaurant, * Joint, * Cafe, * Diner, * Bakery, * Cuisine, * Food, * Food Truck, * Food Court, * Food Stand,
* Tea Room, * Tea House, * Noodle House, * Steakhouse, * Buffet, * Bistro, * Grill, * Eatery, * Deli, * Pizza,
* Coffee Shop, * Tea Shop, * Juice Bar, * Sushi Bar, * Oyster Bar, * Salad Bar, * Snack Bar, * Noodle Bar,
* Espresso Bar, * Coffee Bar, * Pizza Place, * Sandwich Place, * Chicken Place, * Breakfast Spot, * Taverna,
* Coffeehouse, Burrito Place, Salad Place, Snack Place, Soup Place, Taco Place, Bagel Place, Poke Place,
Poutine Place, Sandwich Spot, Soup Spot, Brunch Spot, Bagel Shop, Cupcake Shop, Dessert Shop, Donut Shop,
Doughnut Shop, Fish & Chips Shop, Frozen Yogurt Shop, Gelato Shop, Ice Cream Shop, Ice Cream Parlor,
Pastry Shop, Pie Shop, Sandwich Shop, Smoothie Shop, Souvlaki Shop, Waffle Shop, Cake Shop, Deli / Bodega,
Delicatessen, Cafeteria, Canteen, Creperie, Pizzeria, Brasserie, Trattoria, Osteria, Taverna, Izakaya,
Churrascaria, Patisserie, Gastropub, Coffee, Coffeehouse, Coffee & Tea, Coffee Roaster, Coffee Roastery,
Bubble Tea, Food Hall, Food Cart, Street Vendor, Street Food Gathering, Night Market, Breakfast & Brunch,
Breakfast, Brunch, Juice Bars & Smoothies, Ice Cream, Ice Cream & Frozen Yogurt, Gelato, Shaved Ice, Dessert,
Donut, Bagel, Cupcake, Pastry, Pretzel, Waffle, Acai Bowl, Patisserie / Cake Shop, Burger, Sandwich,
Cheesesteak, Hot Dog, Chicken Wings, Chicken Shop, Fish & Chips, Barbeque, Barbecue, BBQ, Seafood, Salad,
Soup, Noodles, Ramen, Sushi, Taco, Tapas, Tapas Bar, Tapas / Small Plates, Dim Sum, Hot Pot, Poke, Falafel,
Kebab, Fondue, Vegan, Vegetarian, Gluten-Free, Halal, Kosher, Takeaway, American, American (New),
American (Traditional), New American, Afghan, African, Argentine, Asian, Asian Fusion, Brazilian, British,
Cajun / Creole, Cambodian, Cantonese, Caribbean, Chinese, Colombian, Cuban, Ethiopian, Filipino, French,
German, Greek, Hawaiian, Indian, Indonesian, Irish, Italian, Japanese, Korean, Latin American, Lebanese,
Malaysian, Mediterranean, Mexican, Middle Eastern, Modern European, Moroccan, Pakistani, Persian / Iranian,
Peruvian, Polish, Portuguese, Russian, Southern, Spanish, Szechuan, Taiwanese, Tex-Mex, Thai, Turkish,
Vietnamese, Borek Place, Chaat Place, Dosa Place, Gozleme Place, Kofte Place, Manti Place, Pide Place,
Takoyaki Place, Wagashi Place, Acai House, Blini House, Pelmeni House, Cha Chaan Teng, Dhaba, Friterie,
Kafenio, Meyhane, Ouzeri, Pastelaria, Piadineria
"""
NIGHTLIFE = """
* Bar, * Pub, * Lounge, * Brewery, * Nightlife, * Night Club, * Dance Club, Nightclub, Dance Club, Disco,
Gastropub, Brewpub, Microbrewery, Taproom, Tavern, Saloon, Speakeasy, Beer Garden, Biergarten, Beer Hall,
Cidery, Distillery, Winery, Wine Tasting Room, Izakaya, Karaoke, Karaoke Box, Strip Club, Stripclub,
Adult Entertainment, Cabaret, Comedy Club, Jazz Club, Jazz & Blues, Jazz and Blues Venue, Rock Club,
Salsa Club, Music Venue, Pool Hall, Dance Hall, Meadery
"""
ARTS = """
* Museum, * Gallery, * Theater, * Theatre, * Cinema, * Entertainment, * Zoo, * Festival, * Theme Park,
* Library, * Event Space, Multiplex, Opera House, Opera & Ballet, Concert Hall, Music Venue, Performing Arts,
Performing Arts Venue, Amphitheater, Auditorium, Arts Centre, Arts Center, Cultural Center, Cultural Centre,
Comedy Club, Jazz Club, Jazz & Blues, Jazz and Blues Venue, Rock Club, Cabaret, Circus, Exhibit, Artwork,
Public Art, Street Art, Outdoor Sculpture, Sculpture, Sculpture Garden, Historic Site, Historic Place,
Historic and Protected Site, Landmarks & Historical Buildings, Landmark, Monument, Monument / Landmark,
Memorial, Memorial Site, Castle, Palace, Fort, Ruins, Archaeological Site, Attraction, Tourist Attraction,
Aquarium, Planetarium, Observatory, Zoo Exhibit, Amusement Park, Water Park, Theme Park Ride / Attraction,
Arcade, Amusement Arcade, Casino, Bingo Hall, Bowling, Bowling Alley, Escape Game, Escape Room, Laser Tag,
Mini Golf, Miniature Golf, Go Karts, Go Kart Track, Fair, Carnival, Concert, Box Office, Event Space,
Events Venue, Venues & Event Spaces, Convention Center, Exhibition Centre, Stadium, Stadiums & Arenas, Arena,
Racetrack, Race Track, Art Studio, Bingo Center, Laser Tag Center, Pachinko Parlor, Indoor Play Area,
Street Fair, Parade
"""
OUTDOORS = """
* Park, * Garden, * Beach, * Trail, * Outdoors, * Playground, * Lake, * Forest, * Nature Reserve, * Plaza,
Nature Preserve, Square, Common, Dog Run, Field, Meadow, Wood, Hiking, Scenic Lookout, Viewpoint, Picnic Area,
Picnic Site, Campground, Camp Site, Harbor / Marina, Harbor or Marina, Harbor, Harbour, Marina, Waterfront,
Boardwalk, Promenade, River, Canal, Bay, Reservoir, Waterfall, Hot Spring, Fountain, Island, Mountain, Peak,
Hill, Cave, Cave Entrance, Volcano, Dune, Lighthouse, Windmill, Farm, Vineyard, Roof Deck, Cemetery,
Grave Yard, Fishing, Fishing Spot, Fishing Area, Surf Spot, Dive Spot, Bathing Area, Recreation Ground,
Rafting, Rafting / Kayaking, Boating, Sculpture Garden, Mountain Hut, Boat Launch, Rafting Spot,
Canoe and Kayak Rental
"""
SPORTS = """
* Gym, * Stadium, * Arena, * Fitness Center, * Fitness Centre, * Sports Club, * Rink, * Golf Course, * Pool,
* Tennis Court, * Basketball Court, * Volleyball Court, * Squash Court, * Badminton Court, * Baseball Field,
* Soccer Field, * Football Field, * Hockey Field, * Cricket Ground, * Cricket Pitch, * Rugby Pitch, * Sports,
Pitch, Athletics & Sports, Gym and Studio, Fitness, Fitness & Instruction, Fitness Station, Sports Centre,
Sports Center, Sports Hall, Sports Complex, Recreation Center, Stadiums & Arenas, Yoga, Yoga Studio, Pilates,
Pilates Studio, Cycle Studio, Cycling Classes, Barre Classes, Boot Camp, Trainer, Personal Trainer, Dance,
Dance Studio, Martial Arts, Martial Arts Dojo, Martial Arts School, Dojo, Boxing, Kickboxing, Gymnastics,
Climbing, Rock Climbing, Rock Climbing Spot, Golf, Golf Driving Range, Disc Golf, Tennis, Soccer, Baseball,
Basketball, Football, Hockey, Swimming, Skating, Skate Park, Track, Running Track, Ski Area, Ski Resort,
Horse Riding, Horseback Riding, Stables, Paintball, Paintball Field, Gun Range, Racetrack, Racecourse,
Athletic Field, Baseball Club, Basketball Club, Football Club, Golf Club, Hockey Club, Running Club,
Sailing Club, Soccer Club, Swimming Club, Tennis Club, Country Club, Batting Cages, Bowling Green,
Gymnastics Center, Rugby, Surfing, Ski Resort and Area
"""
SHOPS = """
* Shop, * Store, * Market, * Boutique, * Mall, * Supermarket, * Bookstore, * Bookshop, * Outlet, * Retail,
* Clothing, * Supplies, * Dealer, * Dealership, * Pharmacy, * Grocery, * Retailer, Drugstore, Chemist,
Grocery, Grocer, Greengrocer, Convenience, Kiosk, Newsstand, Newsagent, Marketplace, Shopping Center,
Shopping Centre, Shopping Plaza, Butcher, Specialty Food, Health Food, Pet Food, Frozen Food, Imported Food,
Fruits & Veggies, Alcohol, Beer Wine & Spirits, Beverages, Confectionery, Florist, Flowers & Gifts, Gift,
Garden Center, Garden Centre, Nurseries & Gardening, Home & Garden, Home Decor, Furniture, Hardware,
Doityourself, Appliances, Electronics, Computer, Mobile Phone, Books, Books Mags Music & Video, Music & DVDs,
Vinyl Records, Stationery, Toys, Arts & Crafts, Antiques, Used Vintage & Consignment, Second Hand, Fashion,
Clothes, Shoes, Accessories, Lingerie, Bridal, Jewelry, Watches, Cosmetics, Cosmetics & Beauty Supply,
Optician, Eyewear & Opticians, Sporting Goods, Sports Wear, Bikes, Tobacco, Warehouse or Wholesale Store,
Wholesale
"""
BEAUTY = """
* Salon, * Spa, * Barbershop, Barber, Barber Shop, Hairdresser, Hair Stylist, Hair Removal, Skin Care, Waxing,
Tanning, Massage, Spa / Massage, Massage Studio, Sauna, Bath House, Tattoo, Tattoo Parlor, Piercing,
Piercing Parlor
"""
SERVICES = """
* Service, * Repair, * Repair Shop, * Bank, * Contractor, Laundry, Laundromat, Dry Cleaner, Dry Cleaning,
Dry Cleaning & Laundry, Tailor, Tailor Shop, Sewing & Alterations, Locksmith, Print Shop, Copyshop, Car Wash,
Automotive, Automotive Shop, Auto Garage, Body Shop, Oil Change Station, Tires, Tyres, Pet Groomer,
Pet Grooming, Pet Sitting, Animal Shelter, Photographer, Photography Studio, Caterer, ATM, Credit Union,
Banks & Credit Unions, Banking and Finance, Currency Exchange, Bureau de Change, Shipping Center,
Storage Facility, Self Storage, Funeral Home, Carpenter, Electrician, Plumber, Painter, Roofer, Mover,
Auto Workshop, Car Wash and Detail
"""
HEALTH = """
* Hospital, * Clinic, * Doctor, * Dentist, * Dentistry, * Medical Center, * Medical Centre, * Medicine,
* Surgeon, * Treatment Center, Health & Medical, Health and Medicine, Healthcare, Doctor's Office,
Dentist's Office, Mental Health Office, Mental Health Service, Counseling & Mental Health, Emergency Room,
Urgent Care, Urgent Care Center, Family Practice, Physician, Pediatrician, Dermatologist,
Obstetricians & Gynecologists, Orthodontist, Optometrist, Ophthalmologist, Podiatrist, Surgeon, Psychologist,
Psychotherapist, Physical Therapy, Physical Therapist, Physiotherapist, Chiropractor, Acupuncture,
Acupuncturist, Alternative Healer, Medical Lab, Diagnostic Services, Blood Bank, Rehab Center,
Rehabilitation Center, Nursing Home, Hospice, Veterinarian, Veterinary, Hospital Unit, Nurse, Nutritionist,
Psychiatrist, Cardiologist, Gastroenterologist, Neurologist, Oncologist, Radiologist, Urologist,
Obstetrician Gynecologist (Ob-gyn)
"""
EDUCATION = """
* School, * University, * College, Preschool, Kindergarten, Daycare, Childcare, Child Care & Day Care,
Child Care Service, Campus, Classroom, Student Center, Adult Education, Adult Education Center,
Educational Services, Tutoring Center, College Academic Building, College Administrative Building,
College Classroom, College Lab, College Library, College Cafeteria, College Quad, College Auditorium,
College Bookstore, College Gym, College Rec Center, College Residence Hall, Fraternity House, Sorority House,
College Arts Building, College Communications Building, College Engineering Building,
College History Building, College Math Building, College Science Building, College Technology Building
"""
WORK = """
* Office, * Factory, * Warehouse, * Startup, * Agency, * Firm, * Consultant, * Attorney, * Broker, * Supplier,
* Manufacturer, * Laboratory, * Organization, Workplace, Company, Corporate Amenity, Corporate Cafeteria,
Corporate Coffee Shop, Office Building, Headquarters, Coworking, Coworking Space, Shared Office Spaces,
Conference Room, Meeting Room, Business Center, Business Park, Business Service, Professional Services,
Industrial, Industrial Estate, Industrial Park, Works, Manufacturer, Distribution Center, Power Plant,
Construction, Laboratory, Research Institute, Research Station, Design Studio, Recording Studio, Film Studio,
Radio Station, TV Station, Television Station, Advertising Agency, Recruiting Agency, Employment Agency,
IT Services, Non-Profit, Non-Profit Organization, Lawyer, Legal Service, Accountant, Insurance,
Insurance Agency, Real Estate, Real Estate Agency, Real Estate Agent, Real Estate Services, Estate Agent,
Software Company, Utility Company, Technology Business, Publisher, Wholesaler, Notary
"""
GOVERNMENT = """
* Government Building, Public Services & Government, Government Office, Local Government Office,
Public Building, Capitol Building, City Hall, Town Hall, Townhall, Courthouse, Embassy, Consulate,
Embassy / Consulate, Embassy or Consulate, Police, Police Station, Police Department, Fire Station,
Fire Department, Post Office, Tax Office, Department of Motor Vehicles, Voting Booth, Polling Place,
Polling Station, Prison, Jail, Military, Military Base, Social Facility, Government Department,
Housing Authority, Law Enforcement and Public Safety
"""
WORSHIP = """
* Church, * Temple, * Shrine, Cathedral, Chapel, Synagogue, Mosque, Monastery, Place of Worship, Prayer Room,
Spiritual Center, Religious Organization
"""
# They only end like a name above. Foursquare files theatres and stadiums under its root College & University,
# and mostly towns and streets under Other Great Outdoors.
UNGROUPED = "Trailer Park, Mobile Home Park, Car Park, Car Pool, College & University, Other Great Outdoors"
