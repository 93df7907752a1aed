"""Django settings. Everything that an operator may change is an environment variable: see docs/deployment.md."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from tipsmith.api.settings import *  # noqa: F403
from tipsmith.secret import stored_secret

env = environ.Env()
# Our matrices are small. BLAS threads only spin against ONNX Runtime's, which made a product 70 times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates, static files and translations inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA = Path(env.str("TIPSMITH_DATA", "") or "~/.tipsmith").expanduser().resolve()
try:
    DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    raise ImproperlyConfigured(f"Cannot use {DATA} as the data folder: {error.strerror}. Set TIPSMITH_DATA.") from error
CACHE = DATA / "cache"
# Compiled models are named after their weights and hold no reviews, so all of a machine's workspaces share them.
COMPILED = Path(env.str("XDG_CACHE_HOME", "") or "~/.cache").expanduser() / "tipsmith"

STARTERS = {
    kind: Path(env.str(f"TIPSMITH_{kind.upper()}", "") or PACKAGE.parent / app / "starter" / kind)
    for kind, app in [("segmenter", "corpus"), ("style", "ranking"), ("encoder", "retrieval")]
}

DEBUG = False
SECRET_KEY = env.str("SECRET_KEY", "")
if env.str("DATABASE_URL", ""):
    if not SECRET_KEY:
        raise ImproperlyConfigured("With DATABASE_URL, set SECRET_KEY too, to one long random value on every machine.")
    DATABASES = {"default": env.db("DATABASE_URL") | {"CONN_HEALTH_CHECKS": True}}
else:
    SECRET_KEY = SECRET_KEY or stored_secret(DATA)
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA / "tipsmith.sqlite3"}}
DATABASES["default"]["CONN_MAX_AGE"] = None
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that starts to write fails at once if another has written; this kind waits its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
        "PRAGMA cache_size=-16000; PRAGMA journal_size_limit=67108864",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = DATA / "broker.sqlite3"
BROKER_URL = env.str("BROKER_URL", "") or f"sqla+sqlite:///{BROKER_FILE}"
CELERY_APP = "tipsmith.celery.app"
JOB_LEASE_SECONDS = env.float("TIPSMITH_JOB_LEASE", 30)
JOB_STALL_SECONDS = env.float("TIPSMITH_JOB_STALL", 1800)

PUBLIC_URL = env.str("TIPSMITH_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("TIPSMITH_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "tipsmith",
    "retrieval",
    "ranking",
    "annotation",
    "corpus",
    "workspace",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "axes",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "workspace.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20  # pasted reviews; files have limits of their own
FILE_UPLOAD_HANDLERS = ["corpus.uploads.NamelessUploadHandler"]
ROOT_URLCONF = "tipsmith.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "workspace.templatetags.pages"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "workspace.Person"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["MinimumLength", "CommonPassword", "NumericPassword"]
]
LOGIN_URL = "workspace:sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = LOGIN_URL
CSRF_FAILURE_VIEW = "workspace.views.failures.stale_form"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_CALLABLE = "workspace.views.failures.locked_out"
AXES_DISABLE_ACCESS_LOG = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [ASSETS / "locale"]
TIME_ZONE = env.str("TIPSMITH_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}[{process}] {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "workspace": {"level": env.str("TIPSMITH_LOG_LEVEL", "INFO")},
    },
}
