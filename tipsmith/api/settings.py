"""Django REST framework's and drf-spectacular's settings."""

import environ

__all__ = ["API_RATE", "REST_FRAMEWORK", "SPECTACULAR_SETTINGS"]

# Requests a minute, for each token in each web process. 0 is no limit.
API_RATE = environ.Env().int("TIPSMITH_API_RATE", 6000)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["tipsmith.api.access.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["tipsmith.api.access.HoldsRole"],
    "DEFAULT_THROTTLE_CLASSES": ["tipsmith.api.access.TokenThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "tipsmith.api.inputs.AlwaysJSON",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "tipsmith.api.paging.KeysetPagination",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "tipsmith.api.schema.EndpointSchema",
    "EXCEPTION_HANDLER": "tipsmith.api.errors.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tipsmith",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "PATH_CONVERTER_OVERRIDES": {
        "id": {"type": "integer", "minimum": 0},
        "table": {"type": "string", "enum": ["csv", "xlsx", "jsonl"]},
    },
    "POSTPROCESSING_HOOKS": ["tipsmith.api.schema.tighten", "drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}
