// Whose database is this? Reads only, so it is safe on anyone's. The data is looked for before the
// marker, since a first load running beside us writes them in the other order.
WITH EXISTS { (:User) } OR EXISTS { (:Venue) } AS occupied
OPTIONAL MATCH (store:Venuerec)
RETURN occupied, store.format AS format, store.indexed AS indexed, coalesce(store.steps, []) AS steps
