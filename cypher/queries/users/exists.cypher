RETURN EXISTS { (:User {id: $user}) } AS known
