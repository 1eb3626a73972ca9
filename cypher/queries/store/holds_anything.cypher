RETURN EXISTS { (node) WHERE NOT node:Venuerec|VenuerecRules|VenuerecLock } AS occupied
