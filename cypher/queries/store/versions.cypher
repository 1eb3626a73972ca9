// What a cached answer is checked against: the catalogue's token, and each user's last write.
MATCH (store:Venuerec)
RETURN store.catalogue AS catalogue,
       [id IN $ask.users | head(COLLECT { MATCH (user:User {id: id}) RETURN user.version })] AS users
