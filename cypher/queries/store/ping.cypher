RETURN true AS answering
