CREATE CONSTRAINT venuerec_user IF NOT EXISTS FOR (user:User) REQUIRE user.id IS UNIQUE;
CREATE CONSTRAINT venuerec_venue IF NOT EXISTS FOR (venue:Venue) REQUIRE venue.id IS UNIQUE;
CREATE CONSTRAINT venuerec_store IF NOT EXISTS FOR (store:Venuerec) REQUIRE store.id IS UNIQUE;
CREATE CONSTRAINT venuerec_lock IF NOT EXISTS FOR (lock:VenuerecLock) REQUIRE lock.id IS UNIQUE;
CREATE CONSTRAINT venuerec_file IF NOT EXISTS FOR (file:VenuerecFile) REQUIRE file.id IS UNIQUE;
CREATE CONSTRAINT venuerec_tombstone IF NOT EXISTS FOR (stone:VenuerecTombstone) REQUIRE stone.id IS UNIQUE;
CREATE INDEX venuerec_erased IF NOT EXISTS FOR (stone:VenuerecTombstone) ON (stone.erased_at);
CREATE INDEX venuerec_visitors IF NOT EXISTS FOR (venue:Venue) ON (venue.visitors);
CREATE POINT INDEX venuerec_location IF NOT EXISTS FOR (venue:Venue) ON (venue.location);
