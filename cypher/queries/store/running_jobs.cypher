SHOW TRANSACTIONS YIELD metaData
WHERE metaData.venuerec_job = $store
RETURN count(*) AS running
