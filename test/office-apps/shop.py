"""Settings, URLs and first data of an Oscar shop in German.

    python shop.py DATABASE COMMAND...

COMMAND is one of django-admin's, or "seed PASSWORD".
"""

import os
import sys

import django
import oscar
import oscar.defaults
from django.conf import settings
from django.core.management import call_command, execute_from_command_line

database, command = sys.argv[1], sys.argv[2:]
contrib = lambda *names: [f"django.contrib.{name}" for name in names]

settings.configure(
    **{name: value for name, value in vars(oscar.defaults).items() if name.isupper()}
    | {"OSCAR_DEFAULT_CURRENCY": "EUR", "OSCAR_DASHBOARD_ITEMS_PER_PAGE": 2}
    | {"OSCAR_ORDER_STATUS_PIPELINE": {"Neu": ("Gemeldet",), "Gemeldet": ()}},
    DEBUG=True,
    SECRET_KEY="only for tests",
    SITE_ID=1,
    ROOT_URLCONF=__name__,
    LANGUAGE_CODE="de",
    LANGUAGES=[("de", "Deutsch")],
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    MEDIA_ROOT=os.path.join(os.path.dirname(database), "media"),
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
    INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
    AUTHENTICATION_BACKENDS=["oscar.apps.customer.auth_backends.EmailBackend"],
    PASSWORD_HASHERS=contrib("auth.hashers.MD5PasswordHasher"),
    HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
    MIDDLEWARE=[
        *contrib("sessions.middleware.SessionMiddleware", "auth.middleware.AuthenticationMiddleware"),
        *contrib("messages.middleware.MessageMiddleware"),
        "django.middleware.csrf.CsrfViewMiddleware",
        "oscar.apps.basket.middleware.BasketMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    *contrib("auth.context_processors.auth", "messages.context_processors.messages"),
                    *(f"django.template.context_processors.{name}" for name in ["request", "i18n"]),
                    "oscar.core.context_processors.metadata",
                ]
            },
        }
    ],
)
django.setup()

from django.apps import apps
from django.urls import include, path

urlpatterns = [path("", include(apps.get_app_config("oscar").urls[0]))]

if command[0] == "seed":
    from oscar.apps.catalogue.categories import create_from_breadcrumbs

    call_command("migrate", verbosity=0)
    apps.get_model("auth.User").objects.create_superuser("clerk", "clerk@example.org", command[1])
    apps.get_model("catalogue.ProductClass").objects.create(name="Werkzeug")
    apps.get_model("partner.Partner").objects.create(name="Großhandel Süd")
    create_from_breadcrumbs("Garten")
    for index, town in enumerate(["Köln", "Gießen", "München", "Ulm", "Lübeck", "Jena", "Fürth", "Bonn"]):
        total = 1200 + 10.5 * index
        apps.get_model("order.Order").objects.create(
            number=str(100001 + index),
            guest_email=f"kunde{index}@example.org",
            shipping_method=f"Abholung in {town}",
            status="Neu",
            total_incl_tax=total,
            total_excl_tax=total,
        )
else:
    execute_from_command_line(["django-admin", *command])
