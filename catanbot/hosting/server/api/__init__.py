"""The HTTP layer: routes, middleware, error responses and the OpenAPI document."""
