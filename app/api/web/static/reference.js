// The API's reference. Swagger UI's default validator would send the document's address to a third party.

SwaggerUIBundle({ url: "openapi.json", dom_id: "main", deepLinking: true, validatorUrl: null });
