"""A back office on a stock Django admin: customers, invoices with lines, and attachments.

    /usr/bin/python3 backoffice.py FOLDER [--port N] [--otp-key HEX] [--expire-after N]

It keeps its database and uploads in FOLDER, prints its URL once it listens, and ends when its standard input closes.
Sign in as "clerk" with the password "ledger-2027".
"""

import argparse
import os
import sys
import threading

import django
from django.conf import settings

parser = argparse.ArgumentParser()
parser.add_argument("folder")
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--otp-key", help="ask for a one-time code from this key too, with django-otp")
parser.add_argument("--otp-period", type=int, default=30)
parser.add_argument("--expire-after", type=int, help="end a session as it opens a form after this many saves")
options = parser.parse_args()

settings.configure(
    DEBUG=True,
    SECRET_KEY="only for tests",
    ALLOWED_HOSTS=["127.0.0.1", "localhost"],
    ROOT_URLCONF=__name__,
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": os.path.join(options.folder, "db.sqlite3"),
            "OPTIONS": {"timeout": 30},
        }
    },
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]),
        *(["django_otp", "django_otp.plugins.otp_totp"] if options.otp_key else []),
        f"{__name__}.Office",
    ],
    MIDDLEWARE=[
        f"{__name__}.one_at_a_time",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        *(["django_otp.middleware.OTPMiddleware"] if options.otp_key else []),
        *([f"{__name__}.expiry"] if options.expire_after else []),
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "OPTIONS": {
                "loaders": [("django.template.loaders.cached.Loader", ["django.template.loaders.app_directories.Loader"])],
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ],
            },
        }
    ],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    USE_L10N=True,
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    MEDIA_ROOT=os.path.join(options.folder, "media"),
    LOGGING={"version": 1, "loggers": {"django.server": {"level": "ERROR"}}},
)

from django.apps import AppConfig, apps


class Office(AppConfig):
    name = __name__
    label = "office"
    verbose_name = "Office"
    path = options.folder


django.setup()

from django.contrib import admin
from django.contrib.admin.models import DELETION, LogEntry
from django.contrib.auth.models import User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.exceptions import ValidationError
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.db import connection, models
from django.http import FileResponse, HttpResponse
from django.urls import path
from django.utils.html import format_html, format_html_join


class Customer(models.Model):
    COUNTRIES = [("DE", "Germany"), ("FR", "France"), ("GB", "United Kingdom"), ("NO", "Norway"), ("US", "United States")]

    name = models.CharField(max_length=40)
    email = models.EmailField(unique=True)
    phone = models.CharField(max_length=20, blank=True, default="")
    country = models.CharField(max_length=2, choices=COUNTRIES, blank=True, default="")
    since = models.DateField("customer since", null=True, blank=True)
    credit_limit = models.IntegerField(null=True, blank=True)
    newsletter = models.BooleanField(default=False)
    contract = models.FileField(upload_to="contracts", blank=True, default="")

    class Meta:
        ordering = ["name", "id"]

    def __str__(self):
        return self.name

    def clean(self):
        errors = {}
        if self.credit_limit is not None and self.credit_limit > 50000:
            errors["credit_limit"] = "A credit limit above 50,000 needs approval."
        if self.phone and self.phone[0] not in "+0":
            errors["phone"] = "A phone number starts with + or 0."
        if errors:
            raise ValidationError(errors)


class Invoice(models.Model):
    # Not unique, so that an invoice that was entered twice shows.
    number = models.CharField(max_length=20)
    customer = models.ForeignKey(Customer, on_delete=models.CASCADE)
    date = models.DateField(null=True, blank=True)

    def __str__(self):
        return self.number


class Line(models.Model):
    invoice = models.ForeignKey(Invoice, on_delete=models.CASCADE)
    description = models.CharField(max_length=60)
    quantity = models.PositiveIntegerField()
    unit_price = models.DecimalField(max_digits=9, decimal_places=2)

    def __str__(self):
        return self.description


class Attachment(models.Model):
    reference = models.CharField(max_length=20)
    title = models.CharField(max_length=60)
    file = models.FileField(upload_to="attachments", blank=True, default="")

    def __str__(self):
        return self.reference


class Bill(models.Model):
    """A supplier's invoice."""

    number = models.CharField(max_length=20)
    supplier = models.CharField(max_length=80)
    date = models.DateField()
    total = models.DecimalField(max_digits=9, decimal_places=2)
    document = models.FileField(upload_to="bills")

    def __str__(self):
        return self.number


class Order(models.Model):
    """One field of each kind."""

    reference = models.CharField(max_length=20)
    shipping = models.CharField(max_length=4, choices=[(way, way) for way in ["Air", "Road", "Sea"]])
    due = models.DateField()
    customer = models.ForeignKey(Customer, on_delete=models.CASCADE)
    scan = models.FileField(upload_to="scans")

    def __str__(self):
        return self.reference


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    autocomplete_fields = ["customer"]


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ["name", "email", "phone", "country", "since", "credit_limit"]
    search_fields = ["name", "email"]
    list_per_page = 25


class LineInline(admin.TabularInline):
    model = Line
    extra = 1


@admin.register(Invoice)
class InvoiceAdmin(admin.ModelAdmin):
    list_display = ["number", "customer", "date", "document"]
    search_fields = ["number"]
    autocomplete_fields = ["customer"]
    inlines = [LineInline]
    list_per_page = 5

    def document(self, invoice):
        return format_html('<a href="/invoices/{}/">Print view</a>', invoice.pk)


@admin.register(Bill)
class BillAdmin(admin.ModelAdmin):
    list_display = ["number", "supplier", "date", "total"]


@admin.register(Attachment)
class AttachmentAdmin(admin.ModelAdmin):
    list_display = ["reference", "title", "link"]
    list_per_page = 5

    @admin.display(description="File")
    def link(self, attachment):
        return format_html('<a href="{}">Download</a>', attachment.file.url) if attachment.file else ""


def print_view(request, pk):
    invoice = Invoice.objects.get(pk=pk)
    lines = invoice.line_set.values_list("description", "quantity", "unit_price")
    return HttpResponse(
        format_html(
            '<!doctype html><title>Invoice {0}</title><h1>Invoice {0}</h1><p>For {1}</p>'
            "<table><tr><th>Description<th>Quantity<th>Unit price{2}</table>"
            '<button onclick="print()">Print</button>',
            invoice.number,
            invoice.customer,
            format_html_join("", "<tr><td>{}<td>{}<td>{}", lines),
        )
    )


def media(request, name):
    return FileResponse(open(os.path.join(settings.MEDIA_ROOT, name), "rb"), as_attachment=True)


def one_at_a_time(get_response):
    """SQLite does not let a transaction that has read wait to write, so a sign-in beside a save would get HTTP 500."""
    turn = threading.Lock()

    def middleware(request):
        with turn:
            return get_response(request)

    return middleware


def expiry(get_response):
    """Ends sessions at a known moment, and notes each in Django's log of admin actions."""

    def middleware(request):
        if request.path.endswith("/add/") and request.session.get("_auth_user_id"):
            saves = request.session.get("saves", 0)
            if request.method == "POST":
                request.session["saves"] = saves + 1
            elif saves >= options.expire_after:
                request.session.flush()
                LogEntry.objects.create(user_id=1, action_flag=DELETION, object_repr="expired session")
        return get_response(request)

    return middleware


if options.otp_key:
    from django_otp.admin import OTPAdminSite

    admin.site.__class__ = OTPAdminSite

urlpatterns = [
    path("admin/", admin.site.urls),
    path("invoices/<int:pk>/", admin.site.admin_view(print_view)),
    path("media/<path:name>", admin.site.admin_view(media)),
]


def create_database():
    """Straight from the models, which is several times quicker than the migrations."""
    connection.cursor().execute("pragma journal_mode = wal")
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
    clerk = User.objects.create_superuser("clerk", password="ledger-2027")
    if options.otp_key:
        clerk.totpdevice_set.create(name="phone", key=options.otp_key, step=options.otp_period)


if not connection.introspection.table_names():
    create_database()
server = ThreadedWSGIServer(("127.0.0.1", options.port), WSGIRequestHandler)
server.set_app(StaticFilesHandler(get_wsgi_application()))
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"http://127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()
